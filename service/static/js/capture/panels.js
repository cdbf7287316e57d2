// The parts of a round's screen that bring photos in.

import { h, whenChanged } from "../dom.js";
import { videoLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { spreadingGuide } from "../parts/spreading.js";
import { awaitsBacks, photosOf } from "../review/counts.js";
import { errorText, t, when } from "../words.js";
import { postSample } from "./sample.js";
import { chooseFiles, takePhoto } from "./sources.js";

export function progressPanel(draft, courier) {
  const element = h("div.progress", { role: "status" });
  const draw = whenChanged(element);
  const update = () => {
    const photos = courier.waiting.length;
    const trouble = (photos && courier.trouble) || (!draft.closed && draft.trouble);
    const [stray] = courier.strays;
    draw([photos, trouble?.code, stray?.id], () => {
      const cancel = photos > 0 && h("button.button.small", { onclick: () => courier.giveUp() }, t("round.give-up"));
      if (trouble)
        return h("p.banner.bad", icon("warning"), h("span", errorText(trouble), " ", t("round.kept")), cancel);
      if (photos) return h("p.banner.busy", h("span.spinner"), t("round.reading", { n: photos }));
      return stray && strayBanner(courier, stray);
    });
  };
  return { element, update };
}

function strayBanner(courier, stray) {
  return h(
    "p.banner",
    icon("help"),
    h("span", t("round.stray", { when: when(stray.time) })),
    h("button.button.small", { onclick: () => courier.settle(stray, true) }, t("round.use-stray")),
    h("button.button.small", { onclick: () => courier.settle(stray, false) }, t("round.give-up")),
  );
}

export function cameraPanel(draft, courier, isSample, offersVideo) {
  const element = h("section.camera");
  const draw = whenChanged(element);
  const send = (files) => {
    scrollTo(0, 0);
    return courier.send(files);
  };
  const sample = once(async () => {
    await postSample(courier.address);
    await courier.run();
  });
  const update = () => {
    const [guided, hasBacks] = [awaitsBacks(draft.review), photosOf(draft.review, "backs").length > 0];
    const offersSample = isSample && !courier.waiting.length && !photosOf(draft.review).length;
    const unchecked = !guided && !hasBacks && photosOf(draft.review, "watched").length > 0;
    const video = (way, look) =>
      h("a.button", { href: videoLink({ id: draft.game }, way) }, icon(look), t(`way.${way}-title`));
    element.classList.toggle("panel", guided || unchecked);
    draw([guided, hasBacks, offersSample, unchecked], () => [
      unchecked && [h("h2", t("round.check-watch")), h("p", t("round.check-watch-hint"))],
      guided && [h("h2", t("round.now-backs")), h("p", t("round.why-backs")), spreadingGuide()],
      h(
        "div.pair",
        h("button.button", { onclick: () => chooseFiles(send) }, icon("image"), t("photo.choose")),
        h(
          "button.button",
          { onclick: () => takePhoto(send) },
          icon("camera"),
          t(hasBacks ? "photo.another" : "photo.take"),
        ),
      ),
      offersVideo && !hasBacks && h("div.pair", video("live", "video"), video("count", "cards")),
      offersSample && h("button.link", { onclick: sample }, t("round.sample")),
    ]);
  };
  return { element, update };
}

export function blitzPhotoButtons(courier) {
  const send = (files) => courier.send(files.slice(0, 1), "blitz");
  return h(
    "div.blitz-photo",
    h("p.hint", t("scores.photo-hint")),
    h("button.round", { "aria-label": t("scores.choose-photo"), onclick: () => chooseFiles(send) }, icon("image")),
    h("button.round", { "aria-label": t("scores.take-photo"), onclick: () => takePhoto(send) }, icon("camera")),
  );
}
