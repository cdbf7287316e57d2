// The one button of the camera's screen, at each step of a round.

import { h } from "../html.js";
import { go, roundLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { offerSecurePage } from "../parts/joining.js";
import { t } from "../words.js";
import { act } from "./actions.js";
import { capture, isOthers } from "./capture.js";

/** @param {import("./filmed.js").Filmed} filmed */
export function mainControl(filmed) {
  const { game, scene, question } = filmed;
  /** @param {string} action */
  const tell = (action) => () => act(filmed, action);
  if (!capture.films(game) && !scene?.filming) return control("video.take", () => takeOver(filmed));
  if (!scene?.under_way) {
    if (question) return control("video.waiting", () => go(roundLink(game)));
    return scene?.alerts.some(({ code }) => code === "old-cards") ? control("video.not-old", tell("take"), "") : null;
  }
  if (scene.step === "leftovers") return control("video.end-round", tell("end"), "");
  if (scene.stacks || scene.sight.view === "low") return control("video.done", tell("next"));
  if (scene.step === "deal" || scene.step === "play") return control("video.blitz", tell("end"), "gold");
  return control("video.score-now", tell("end"));
}

/**
 * Each step has a button of its own, so that a double tap can't end two steps.
 * @param {string} key @param {() => unknown} run
 */
const control = (key, run, look = "primary") =>
  h("div.main-control", h("button.button.large", { key, class: look, onClick: once(run) }, t(key)));

/** @param {import("./filmed.js").Filmed} filmed */
export async function takeOver({ game, scene }) {
  if (!isSecureContext) return offerSecurePage();
  const ask = () => confirmed(t("video.take-ask"), [t("video.take-hint")], t("video.take"), { no: t("cancel") });
  if (!isOthers(scene) || (await ask())) capture.start(game.id, true);
}
