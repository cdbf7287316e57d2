// The parts of a round's screen that bring photos in.

import { classes, h } from "../html.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { spreadingGuide } from "../parts/spreading.js";
import { answer, link, pair } from "../review/answers.js";
import { awaitsBacks, goesByArms, photosOf } from "../review/counts.js";
import { uploads } from "../review/pending.js";
import { errorText, t, when } from "../words.js";
import { drop, readdress, strays } from "./outbox.js";
import { postSample } from "./sample.js";
import { chooseFiles, takePhoto } from "./sources.js";

/** @import { OpenRound } from "../review/round.js" */

/** @param {OpenRound} round */
export const progressPanel = (round) => h("div.progress", { role: "status" }, progress(round));

/** @param {OpenRound} round */
function progress({ waiting, working, address, draft }) {
  const trouble = (waiting.length > 0 && uploads.trouble.value) || draft.trouble;
  if (trouble) {
    const cancel = waiting.length > 0 && answer(t("round.give-up"), () => waiting.forEach(drop), "small");
    return h("p.banner.bad", icon("warning"), h("span", errorText(trouble), " ", t("round.kept")), cancel);
  }
  const busy = working ?? (waiting.length > 0 && t("round.reading", { n: waiting.length }));
  if (busy) return h("p.banner.busy", h("span.spinner"), busy);
  // Only the players know which round a stray photo shows.
  const [stray] = strays(address);
  return (
    stray &&
    h(
      "p.banner",
      { key: stray.id },
      icon("help"),
      h("span", t("round.stray", { when: when(stray.time) })),
      answer(t("round.use-stray"), () => readdress(stray, address), "small"),
      answer(t("round.give-up"), () => drop(stray), "small"),
    )
  );
}

/** @param {OpenRound} round */
export function cameraPanel(round) {
  const { review } = round.draft;
  const [guided, unchecked, hasBacks] = [awaitsBacks(review), goesByArms(review), photosOf(review, "backs").length > 0];
  const offersSample = round.game.sample && !round.waiting.length && !photosOf(review).length;
  /** @param {File[]} files */
  const send = (files) => round.send(files);
  return h(
    "section.camera",
    { class: classes({ panel: guided || unchecked, guided }) },
    unchecked && [h("h2", t("round.check-watch")), h("p", t("round.check-watch-hint"))],
    guided && [h("h2", t("round.now-backs")), h("p", t("round.why-backs")), spreadingGuide()],
    pair(
      answer([icon("image"), t("photo.choose")], () => chooseFiles(send)),
      answer([icon("camera"), t(hasBacks ? "photo.another" : "photo.take")], () => takePhoto(send)),
    ),
    offersSample &&
      link(
        t("round.sample"),
        once(() => postSample(round.address)),
      ),
  );
}

/** It comes first under the scores while the Blitz cards are all that they lack. @param {OpenRound} round */
export function blitzPhotoPanel(round) {
  if (awaitsBacks(round.draft.review)) return null;
  const { rows, questions } = round.sheet;
  const isDue = rows.every(({ centre }) => centre !== null) && rows.some(({ left }) => left === null);
  /** @param {string} look @param {string} label @param {string} name @param {typeof takePhoto} source */
  const button = (look, label, name, source) => {
    const onClick = () => source((files) => round.send(files.slice(0, 1), "blitz"));
    return h("button.button", { "aria-label": t(name), onClick }, icon(look), t(label));
  };
  return h(
    "section.panel.blitz-photo",
    { class: classes({ due: isDue && !questions.length && !round.working }) },
    h("h2", t("scores.photo-title")),
    h("p.hint", t("scores.photo-hint")),
    pair(
      button("image", "photo.choose", "scores.choose-photo", chooseFiles),
      button("camera", "photo.take", "scores.take-photo", takePhoto),
    ),
  );
}
