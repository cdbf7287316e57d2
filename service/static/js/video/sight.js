// What the camera can see, in a line beside its picture, or else what keeps it from seeing.

import { h, whenChanged } from "../dom.js";
import { icon } from "../parts/icons.js";
import { errorText, has, listed, t } from "../words.js";
import { sightLine } from "./advice.js";
import { capture, isOthers } from "./capture.js";

/** Frames a second under which a quick card can come and go between two of them. */
const SLOWEST_RATE = 7;
/** A lag under this many seconds isn't worth a word. */
const NOTICED_LAG_S = 2;

export function sightPart() {
  const element = h("div.sees", { role: "status" });
  const draw = whenChanged(element);

  /** @param {import("./filmed.js").Filmed} filmed */
  function update({ game, scene }, players) {
    const isOwn = capture.gameId === game.id;
    const trouble = isOwn && troubleText(scene);
    const isStuck = Boolean(capture.camera.fault) || !capture.trouble?.transient;
    const [words, note] = [lineText(scene, players, isOwn), noteText(scene, isOwn)];
    draw(trouble ? [trouble, isStuck] : [words, note], () => {
      if (!trouble) return [h("p", words), note && h("p.note", note)];
      const retry = isStuck && h("button.button.small", { onclick: () => capture.retry() }, t("retry"));
      return [h("p.note.bad", icon("warning"), trouble), retry];
    });
  }

  return { element, update };
}

/** What keeps this device's frames from being followed, in words, or null. */
export function troubleText(scene) {
  const { camera, trouble } = capture;
  const text = camera.fault ? t(`video.${camera.fault}`) : trouble && errorText(trouble);
  return text && scene?.under_way ? `${text} ${t("video.kept")}` : text;
}

function lineText(scene, players, isOwn) {
  if (!scene?.filming) return t(isOwn ? "camera.opening" : scene?.under_way ? "video.paused" : "video.off");
  const { key, about } = sightLine(scene, players.length);
  const names = players.filter(({ id }) => about.includes(id)).map(({ name }) => name);
  return t(has(key) ? key : "placing.other", { names: listed(names), n: names.length });
}

/** The most pressing only. */
function noteText(scene, isOwn) {
  const codes = scene?.alerts.map(({ code }) => code) ?? [];
  // What went wrong in the play is no matter once the stacks give the counts.
  const code = codes.includes("camera-turned") ? "camera-turned" : !scene?.stacks && codes.at(-1);
  if (code) return t(`alert.${code}`);
  if ((scene?.behind_s ?? 0) + (isOwn ? capture.backlog.seconds : 0) >= NOTICED_LAG_S) return t("video.behind");
  if (isOwn && (capture.rate ?? Infinity) < SLOWEST_RATE) return t("video.slow");
  return isOthers(scene) && scene.filming && t("video.elsewhere");
}
