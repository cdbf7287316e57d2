// What the camera can see, in a line beside its picture, or else what keeps it from seeing.

import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { errorText, has, listed, t } from "../words.js";
import { sightLine } from "./advice.js";
import { capture, isOthers } from "./capture.js";

/** @import { Player } from "../types.js" */
/** @import { Filmed, Scene } from "./filmed.js" */

/** Frames a second under which a quick card can come and go between two of them. */
const SLOWEST_RATE = 7;
/** A lag under this many seconds isn't worth a word. */
const NOTICED_LAG_S = 2;

/** @param {{filmed: Filmed, players: Player[]}} props */
export function Sight({ filmed: { game, scene }, players }) {
  const isOwn = capture.films(game);
  const [trouble, note] = [isOwn && troubleText(scene), noteText(scene, isOwn)];
  const isStuck = capture.camera.fault.value || !capture.trouble.value?.transient;
  const retry = Boolean(isStuck) && h("button.button.small", { onClick: () => capture.retry() }, t("retry"));
  return h(
    "div.sees",
    { role: "status" },
    trouble
      ? [h("p.note.bad", icon("warning"), trouble), retry]
      : [h("p", lineText(scene, players, isOwn)), note && h("p.note", note)],
  );
}

/** What keeps this device's frames from being followed, in words, or null. @param {Scene | null} scene */
export function troubleText(scene) {
  const [fault, trouble] = [capture.camera.fault.value, capture.trouble.value];
  const text = fault ? t(`video.${fault}`) : trouble && errorText(trouble);
  return text && scene?.under_way ? `${text} ${t("video.kept")}` : text;
}

/** @param {Scene | null} scene @param {Player[]} players @param {boolean} isOwn */
function lineText(scene, players, isOwn) {
  if (!scene?.filming) return t(isOwn ? "camera.opening" : scene?.under_way ? "video.paused" : "video.off");
  const { key, about } = sightLine(scene, players.length);
  const names = players.filter(({ id }) => about.includes(id)).map(({ name }) => name);
  return t(has(key) ? key : "placing.other", { names: listed(names), n: names.length });
}

/** The most pressing only. @param {Scene | null} scene @param {boolean} isOwn */
function noteText(scene, isOwn) {
  const codes = scene?.alerts.map(({ code }) => code) ?? [];
  // What went wrong in the play is no matter once the stacks give the counts.
  const code = codes.includes("camera-turned") ? "camera-turned" : !scene?.stacks && codes.at(-1);
  if (code) return t(`alert.${code}`);
  if ((scene?.behind_s ?? 0) + (isOwn ? capture.behindS.value : 0) >= NOTICED_LAG_S) return t("video.behind");
  if (isOwn && (capture.rate.value ?? Infinity) < SLOWEST_RATE) return t("video.slow");
  return isOthers(scene) && scene?.filming && t("video.elsewhere");
}
