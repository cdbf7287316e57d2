// Placing the camera: drawings of the places that work, and what to change about this one.

import { call, pause, Refusal } from "../api.js";
import { h, svg } from "../dom.js";
import { moveOn, videoLink } from "../navigation.js";
import { icon } from "../parts/icons.js";
import { errorText, explained, t } from "../words.js";
import { packed } from "./backlog.js";
import { capture } from "./capture.js";
import { clock } from "./pictures.js";

const CHECK_GAP_MS = 700;
/** Flicker and a low frame rate show only over about a second. */
const SHORTEST_CHECK_S = 0.6;
/** Frames older than this are of a camera that has stopped. */
const STALE_S = 2;

/** From the side, on a grid of 120 by 80: what the camera sees, what holds it, and the device itself. */
const PLACES = {
  laptop: { view: "M40 30L58 66H116z", holder: "", device: "M50 64H14L39 28" },
  phone: { view: "M38 26L52 66H116z", holder: "M8 66V46h30v20zM12 46V30h14v16z", device: "M24 44L37 22" },
  above: { view: "M62 14L16 66H108z", holder: "M5 66V8h44v3H8v55z", device: "M49 11h26" },
};

/** Checks again and again until `signal` is aborted, and calls `onChange` when there is news. */
export function placementCheck(signal, onChange) {
  /** @type {{code: string, text: string, isFault: boolean}[] | null} */
  let advice = null;

  async function check() {
    const { frames, seconds } = capture.recent;
    // A camera that gives under two frames a second has only one in the last second, and must be told so too.
    const isEnough = seconds >= SHORTEST_CHECK_S || frames.length === 1;
    if (!isEnough || clock() - (frames.at(-1)?.time ?? 0) > STALE_S) return null;
    const [query, body] = packed(capture.recent.batch());
    const doubts = await call("POST", `/internal/placement?${query}`, body);
    return doubts.map((doubt) => ({ code: doubt.code, text: explained("placing", doubt), isFault: doubt.is_fault }));
  }

  (async () => {
    for (await pause(CHECK_GAP_MS); !signal.aborted; await pause(CHECK_GAP_MS)) {
      advice = await check().catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        return [{ code: error.code, text: errorText(error), isFault: true }];
      });
      onChange();
    }
  })();

  /** Null until it is known, and whenever there is no picture. */
  return () => (capture.stream && !capture.camera.fault ? advice : null);
}

/** @returns {import("./steps.js").View} */
export function setupView(game, advice) {
  const begin = (way) => ({ key: `way.${way}-title`, run: () => moveOn(videoLink(game, way)) });
  const isLow = advice?.some(({ code }) => code === "low-view" || code === "steep-view");
  const lines = advice?.length === 0 ? [{ text: t("placing.good"), isFault: false }] : advice;
  const isGood = lines?.every(({ isFault }) => !isFault);
  const verdict = () => {
    if (!lines) return !capture.camera.fault && h("p.banner", h("span.spinner"), t("placing.looking"));
    return lines.map(({ text }) => h(isGood ? "p.banner.good" : "p.banner", icon(isGood ? "check" : "warning"), text));
  };
  return {
    title: t("placing.title"),
    hint: t("placing.hint"),
    summary: lines?.map(({ text }) => text).join(" "),
    facts: [advice, capture.camera.fault],
    body: () => [h("div.stack.verdict", verdict()), h("div.places", Object.keys(PLACES).map(drawing))],
    links: [begin(isLow ? "follow" : "count")],
    button: { ...begin(isLow ? "count" : "follow"), look: ".primary" },
  };
}

function drawing(place) {
  const cards = [
    ["red", 66],
    ["blue", 78],
    ["yellow", 90],
  ].map(([colour, x]) => svg(`rect.face-${colour}`, { x, y: 62.5, width: 9, height: 3, rx: 1 }));
  const parts = Object.entries(PLACES[place]).map(([part, d]) => d && svg(`path.${part}`, { d }));
  return h(
    "figure",
    svg("svg", { viewBox: "0 0 120 80", "aria-hidden": true }, parts, cards, svg("path.table", { d: "M2 68H118" })),
    h("figcaption", h("b", t(`place.${place}`)), h("small", t(`place.${place}-hint`))),
  );
}
