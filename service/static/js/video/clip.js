// The moment of a play in slow motion, with a slider that steps through it.

import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { useEffect, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { videoPath } from "./filmed.js";

/** The service sends a clip's frames one below the other, each of this shape. */
const FRAME_SHAPE = 3 / 2;
/** A clip holds 1.8 s, so this is quarter speed. */
const PLAYED_MS = 7200;

/**
 * Without `controls` it only plays, for a screen that nobody touches.
 * @param {{gameId: string, moment: import("./filmed.js").Moment, controls?: boolean}} props
 */
export function Clip({ gameId, moment: { film, time, at }, controls = true }) {
  const src = `${videoPath(gameId)}/films/${film}/clip.jpg?time=${time}&x=${at[0]}&y=${at[1]}`;
  return h(Player, { key: src, src, controls });
}

/** @param {{src: string, controls: boolean}} props */
function Player({ src, controls }) {
  const [frames, setFrames] = useState(1);
  const [frame, setFrame] = useState(0);
  const [isPlaying, setPlaying] = useState(false);
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => setFrame((last) => (last + 1) % frames), PLAYED_MS / frames);
    return () => clearInterval(timer);
  }, [isPlaying, frames]);

  /** @param {{currentTarget: HTMLImageElement}} event */
  function onLoad({ currentTarget: { naturalWidth, naturalHeight } }) {
    const count = Math.round((naturalHeight * FRAME_SHAPE) / naturalWidth);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    setFrames(count);
    setFrame(isStill ? count >> 1 : 0);
    setPlaying(!isStill);
  }

  /** @param {{currentTarget: HTMLInputElement}} event */
  function onInput({ currentTarget }) {
    setPlaying(false);
    setFrame(currentTarget.valueAsNumber);
  }

  if (!frames) return h("figure.clip", h("p.hint", t("error.no-film")));
  const style = { objectPosition: `0 ${(100 * frame) / Math.max(frames - 1, 1)}%` };
  const action = isPlaying ? "pause" : "play";
  return h(
    "figure.clip",
    h("img", { src, alt: t("replay.clip"), style, onLoad, onError: () => setFrames(0) }),
    controls &&
      h(
        "div",
        h("button.round", { "aria-label": t(`replay.${action}`), onClick: () => setPlaying(!isPlaying) }, icon(action)),
        h("input", { type: "range", min: 0, max: frames - 1, value: frame, "aria-label": t("replay.frame"), onInput }),
      ),
  );
}
