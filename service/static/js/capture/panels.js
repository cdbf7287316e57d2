// The parts of a round's screen that bring photos in.

import { h, whenChanged } from "../dom.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { spreadingGuide } from "../parts/spreading.js";
import { awaitsBacks, goesByArms, photosOf } from "../review/counts.js";
import { uploads } from "../review/pending.js";
import { errorText, t, when } from "../words.js";
import { drop, readdress, strays } from "./outbox.js";
import { postSample } from "./sample.js";
import { chooseFiles, takePhoto } from "./sources.js";

/** @param {import("../review/round.js").OpenRound} round */
export function progressPanel(round) {
  const element = h("div.progress", { role: "status" });
  const draw = whenChanged(element);
  const small = (label, onclick) => h("button.button.small", { onclick }, label);
  const update = () => {
    const photos = round.waiting.length;
    const trouble = (photos && uploads.trouble) || round.draft.trouble;
    const [stray] = strays(round.address);
    draw([photos, trouble?.code, stray?.id, round.working], () => {
      const cancel = photos > 0 && small(t("round.give-up"), () => round.waiting.forEach(drop));
      const kept = trouble && h("span", errorText(trouble), " ", t("round.kept"));
      if (kept) return h("p.banner.bad", icon("warning"), kept, cancel);
      const busy = round.working ?? (photos > 0 && t("round.reading", { n: photos }));
      if (busy) return h("p.banner.busy", h("span.spinner"), busy);
      // Only the players know which round a stray photo shows.
      return (
        stray &&
        h(
          "p.banner",
          icon("help"),
          h("span", t("round.stray", { when: when(stray.time) })),
          small(t("round.use-stray"), () => readdress(stray, round.address)),
          small(t("round.give-up"), () => drop(stray)),
        )
      );
    });
  };
  return { element, update };
}

/** @param {import("../review/round.js").OpenRound} round */
export function cameraPanel(round) {
  const element = h("section.camera");
  const draw = whenChanged(element);
  const send = (files) => round.send(files);
  const sample = once(() => postSample(round.address));
  const button = (look, label, onclick) => h("button.button", { onclick }, icon(look), label);
  const update = () => {
    const { review } = round.draft;
    const [guided, unchecked, hasBacks] = [
      awaitsBacks(review),
      goesByArms(review),
      photosOf(review, "backs").length > 0,
    ];
    const offersSample = round.game.sample && !round.waiting.length && !photosOf(review).length;
    element.classList.toggle("panel", guided || unchecked);
    element.classList.toggle("guided", guided);
    draw([guided, hasBacks, offersSample, unchecked], () => [
      unchecked && [h("h2", t("round.check-watch")), h("p", t("round.check-watch-hint"))],
      guided && [h("h2", t("round.now-backs")), h("p", t("round.why-backs")), spreadingGuide()],
      h(
        "div.pair",
        button("image", t("photo.choose"), () => chooseFiles(send)),
        button("camera", t(hasBacks ? "photo.another" : "photo.take"), () => takePhoto(send)),
      ),
      offersSample && h("button.link", { onclick: sample }, t("round.sample")),
    ]);
  };
  return { element, update };
}

/** It comes first under the scores while the Blitz cards are all that they lack. @param {import("../review/round.js").OpenRound} round */
export function blitzPhotoPanel(round) {
  const send = (files) => round.send(files.slice(0, 1), "blitz");
  const button = (look, label, name, source) =>
    h("button.button", { "aria-label": t(name), onclick: () => source(send) }, icon(look), t(label));
  const element = h(
    "section.panel.blitz-photo",
    h("h2", t("scores.photo-title")),
    h("p.hint", t("scores.photo-hint")),
    h(
      "div.pair",
      button("image", "photo.choose", "scores.choose-photo", chooseFiles),
      button("camera", "photo.take", "scores.take-photo", takePhoto),
    ),
  );
  const update = () => {
    const { rows, questions } = round.sheet;
    element.hidden = awaitsBacks(round.draft.review);
    const isDue = rows.every(({ centre }) => centre !== null) && rows.some(({ left }) => left === null);
    element.classList.toggle("due", isDue && !questions.length && !round.working);
  };
  return { element, update };
}
