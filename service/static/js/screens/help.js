// The rules, and how to take a photo that can be read.

import { h } from "../html.js";
import { titleBar } from "../parts/controls.js";
import { spreadingGuide } from "../parts/spreading.js";
import { hasLiveCamera } from "../video/camera.js";
import { t } from "../words.js";

const RULES = ["deck", "piles", "blitz", "points", "win", "ligretto"];
const SIGHTS = ["play", "sorting", "stacks", "spread"];
const TIPS = ["above", "light", "edges", "several", "check", "ten"];

function liveVideoAdvice() {
  return h("section.panel", h("h2", t("help.live")), h("p", t("help.live-hint")), h("p", t("help.live-then")));
}

/** @type {import("../navigation.js").Screen} */
export async function helpScreen() {
  /** @param {string} topic @param {string[]} keys */
  const points = (topic, keys) =>
    h(
      "ul.points-list",
      keys.map((key) => h("li", t(`${topic}.${key}`))),
    );
  return () =>
    h(
      "div",
      titleBar(t("help.title"), "#/", t("nav.games")),
      h(
        "div.columns",
        h(
          "div.column",
          h("section.panel", h("h2", t("help.scoring")), h("p", t("round.why-backs")), spreadingGuide()),
          h("section.panel", h("h2", t("help.tips")), points("tip", TIPS)),
        ),
        h(
          "div.column",
          h("section.panel", h("h2", t("help.rules")), points("rule", RULES)),
          h(
            "section.panel",
            h("h2", t("help.video")),
            h("p", t("help.video-hint")),
            points("sees", SIGHTS),
            h("p", t("help.video-trust")),
          ),
          !hasLiveCamera() && liveVideoAdvice(),
          h("section.panel", h("h2", t("help.privacy")), h("p", t("help.privacy-hint"))),
        ),
      ),
    );
}
