// The round's numbers, a line for each player. Lines change in place, so that typing is never interrupted.

import { h, whenChanged } from "../dom.js";
import { badge } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { number, signed, t } from "../words.js";
import { nextEmpty, PARTS, parsed, sameCell, valueIn } from "./cells.js";
import { awaitsBacks } from "./counts.js";
import { setNumber } from "./edits.js";
import { keypad } from "./keypad.js";

/** @typedef {import("./cells.js").Cell} Cell */

/** The outlined cell takes a number from the keyboard, wherever on the screen the focus is. */
export function sendDigitsToActiveCell() {
  addEventListener("keydown", (event) => {
    const isTaken = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !/^[\d+-]$/.test(event.key)) return;
    /** @type {HTMLElement | null} */ (document.querySelector(".score-row input.active"))?.focus();
  });
}

/**
 * @param {import("./round.js").OpenRound} round
 * @param {string | null} only The one player to show, for a guest.
 * @param {...import("../dom.js").Content} extras
 */
export function scoresPanel(round, only, ...extras) {
  const { draft } = round;
  const [list, keys] = [h("div.score-rows"), keypad(round, enter, moveTo)];
  const element = h(
    "section.panel.scores",
    { tabindex: -1, "aria-label": t("scores.title"), onkeydown: (event) => event.key === "Escape" && moveTo(null) },
    h(
      "div.score-heads",
      { "aria-hidden": true },
      PARTS.map((part) => h("small", t(`scores.${part}`))),
    ),
    list,
    keys.element,
    extras,
  );
  const draw = whenChanged(list);
  /** @type {ReturnType<typeof scoreRow>[]} */
  let lines = [];
  /** @type {Cell | null} The one that the keypad fills. Another device never moves it: a finger may be on its way. */
  let active = null;
  let stage = "";

  const shown = () => round.players.filter((player) => !only || player.id === only);
  const expectsBacks = () => round.waiting.length > 0 || awaitsBacks(draft.review);
  const inputOf = (cell) => lines.flatMap((line) => line.inputs).find((each) => sameCell(each.cell, cell))?.input;

  /** @param {Cell | null} from */
  function following(from) {
    /** @type {import("./cells.js").Part[]} */
    const counts = only ? ["blitz_left", "centre"] : ["centre", "blitz_left"];
    const needed = expectsBacks() && from?.part !== "centre" ? counts.filter((part) => part !== "centre") : counts;
    const ids = shown().map(({ id }) => id);
    return nextEmpty(round.sheet.rows, ids, from?.part === "points" ? ["points"] : needed, from);
  }

  /** @param {Cell} cell @param {number | null} value @param {unknown} [run] */
  function type(cell, value, run) {
    // The camera's own number goes on following the marks, unless it may answer a question or settle a number.
    const asked = round.sheet.questions.length > 0 || Object.values(draft.review.photos).some((photo) => photo.film);
    const agrees = cell.part !== "points" && value === valueIn(round.sheet.seen, cell) && !asked;
    draft.edit((review) => {
      setNumber(review, cell.part, cell.player, value);
      if (agrees) setNumber(review, cell.part, cell.player, null);
    }, run);
  }

  /** @param {number | null} value */
  function enter(value) {
    if (!active) return;
    type(active, value);
    if (value !== null) moveTo(following(active));
  }

  /** @param {Cell | null} cell */
  function moveTo(cell) {
    typing.begin(cell);
    (inputOf(cell) ?? element).focus({ preventScroll: true });
    // The keypad has gone, so all the lines fit again.
    if (!cell) element.scrollIntoView({ block: "nearest" });
  }

  const typing = {
    type,
    next: (cell) => moveTo(following(cell)),
    begin(cell) {
      active = cell;
      show();
      inputOf(cell)?.scrollIntoView({ block: "nearest" });
    },
  };

  function show() {
    for (const line of lines) line.update(active);
    keys.update(active);
  }

  function update() {
    const players = shown();
    draw(
      players.map(({ id, name, label, ink }) => [id, name, label, ink]),
      () => {
        lines = players.map((player) => scoreRow(round, player, typing));
        return lines.map((line) => line.element);
      },
    );
    // When a photo comes or its questions are answered, the keypad offers whatever is then left to type.
    const busy = !only && (round.sheet.questions.length > 0 || awaitsBacks(draft.review));
    const now = JSON.stringify([busy, expectsBacks(), Object.keys(draft.review.photos)]);
    const keeps =
      active && (only || (active.part === "blitz_left" && !busy && valueIn(round.sheet.rows, active) === null));
    if (now !== stage && !keeps) active = busy ? null : following(null);
    stage = now;
    show();
  }

  return { element, update, moveTo };
}

/** @param {import("./round.js").OpenRound} round */
function scoreRow(round, player, typing) {
  const { id, name } = player;
  /** @type {HTMLInputElement | null} */
  let beingTyped = null;
  const inputs = PARTS.map((part) => {
    const cell = { player: id, part };
    let run = {};
    const input = h(`input.${part}`, {
      // The keypad stands in for the phone's own keyboard.
      inputmode: "none",
      maxlength: part === "points" ? 4 : 2,
      autocomplete: "off",
      placeholder: "–",
      "aria-label": t(`scores.${part}-of`, { name }),
      onfocus: () => {
        run = {};
        input.select();
        typing.begin(cell);
      },
      onclick: () => typing.begin(cell),
      oninput: () => {
        beingTyped = input;
        input.value = input.value.replace(part === "points" ? /[^\d+−–-]/g : /\D/g, "");
        typing.type(cell, parsed(input.value, part), run);
      },
      onkeydown: (event) => event.key === "Enter" && typing.next(cell),
      onblur: () => {
        beingTyped = null;
        fill(cell, input);
      },
    });
    return { cell, input };
  });
  const total = h("small");
  const element = h(
    "div.score-row",
    { role: "group", "aria-label": name },
    badge(player),
    h("span.who", h("span.name", name), total),
    icon("bolt"),
    inputs.map(({ input }) => input),
  );

  /** @param {Cell} cell @param {HTMLInputElement} input */
  function fill(cell, input) {
    const [value, typed] = [valueIn(round.sheet.rows, cell), round.draft.review[cell.part][id] ?? null];
    const text = value === null ? "" : (cell.part === "points" ? signed : number)(value);
    const halfTyped = input === beingTyped && parsed(input.value, cell.part) === typed;
    if (input.value !== text && !halfTyped) input.value = text;
    input.classList.toggle("overruled", typed !== null && ![null, typed].includes(valueIn(round.sheet.seen, cell)));
  }

  /** @param {Cell | null} active */
  function update(active) {
    const { rows, warnings } = round.sheet;
    const impossible = warnings.some((doubt) => doubt.code === "impossible-score" && doubt.rows?.[0].id === id);
    for (const { cell, input } of inputs) {
      input.classList.toggle("active", sameCell(cell, active));
      input.setAttribute("aria-invalid", String(impossible));
      fill(cell, input);
    }
    const [left, points] = [valueIn(rows, inputs[1].cell), valueIn(rows, inputs[2].cell)];
    const before = round.game.players.find((each) => each.id === id)?.total ?? 0;
    element.classList.toggle("blitzed", left === 0);
    total.textContent = round.saved
      ? ""
      : [before, ...(points === null ? [] : [before + points])].map(number).join(" → ");
  }

  return { element, inputs, update };
}
