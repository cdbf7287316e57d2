// The moment of a play in slow motion, with a slider that steps through it.

import { h, redraw } from "../dom.js";
import { h as html } from "../html.js";
import { icon } from "../parts/icons.js";
import { Fragment, useMemo } from "../vendor/preact.js";
import { t } from "../words.js";

/** The service sends a clip's frames one below the other, each of this shape. */
const FRAME_SHAPE = 3 / 2;
/** A clip holds 1.8 s, so this is quarter speed. */
const PLAYED_MS = 7200;

/** @param {{gameId: string, moment: import("./filmed.js").Moment, controls?: boolean}} props */
export function Clip({ gameId, moment, controls }) {
  return useMemo(() => html(Fragment, {}, clipPlayer(gameId, moment, { controls })), [moment.film, moment.time]);
}

/** `moment` is `{film, time, at}`. Without `controls` it only plays, for a screen that nobody touches. */
export function clipPlayer(gameId, moment, { controls = true } = {}) {
  const query = new URLSearchParams({ time: moment.time, x: moment.at[0], y: moment.at[1] });
  const src = `/internal/video/${gameId}/films/${moment.film}/clip.jpg?${query}`;
  const picture = h("img", { src, alt: t("replay.clip"), onload: begin, onerror: giveUp });
  const slider = h("input", { type: "range", min: 0, max: 0, "aria-label": t("replay.frame"), oninput: scrub });
  const toggle = h("button.round", { onclick: () => play(timer === null) });
  const element = h("figure.clip", picture, controls && h("div", toggle, slider));
  let frames = 1;
  /** @type {number | null} */
  let timer = null;

  function begin() {
    frames = Math.round((picture.naturalHeight * FRAME_SHAPE) / picture.naturalWidth);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    slider.setAttribute("max", String(frames - 1));
    show(isStill ? frames >> 1 : 0);
    play(!isStill);
  }

  function show(frame) {
    slider.value = String(frame);
    picture.style.objectPosition = `0 ${(100 * frame) / Math.max(frames - 1, 1)}%`;
  }

  function scrub() {
    play(false);
    show(Number(slider.value));
  }

  function play(on) {
    const step = () => (element.isConnected ? show((Number(slider.value) + 1) % frames) : play(false));
    if (timer !== null) clearInterval(timer);
    timer = on ? setInterval(step, PLAYED_MS / frames) : null;
    const action = on ? "pause" : "play";
    toggle.setAttribute("aria-label", t(`replay.${action}`));
    redraw(toggle, icon(action));
  }

  function giveUp() {
    redraw(element, h("p.hint", t("error.no-film")));
  }

  play(false);
  return element;
}
