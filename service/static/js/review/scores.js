// The round's numbers, a line for each player.

import { classes, h } from "../html.js";
import { badge } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { useLayoutEffect, useMemo } from "../vendor/preact.js";
import { number, signed, t } from "../words.js";
import { PARTS, parsed, sameCell, valueIn } from "./cells.js";
import { keypad } from "./keypad.js";
import { elementOf, idOf, Typing } from "./typing.js";

/** @import { Content } from "../html.js" */
/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Cell } from "./cells.js" */
/** @import { OpenRound } from "./round.js" */

/** The outlined cell takes a number from the keyboard, wherever on the screen the focus is. */
export function sendDigitsToActiveCell() {
  addEventListener("keydown", (event) => {
    const isTaken = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !/^[\d+-]$/.test(event.key)) return;
    /** @type {HTMLElement | null} */ (document.querySelector(".score-row input.active"))?.focus();
  });
}

/** @param {{round: OpenRound, only?: string, children?: Content}} props `only` is the one player to show, for a guest. */
export function Scores({ round, only, children }) {
  const typing = useMemo(() => new Typing(round, only), [round, only]);
  const active = typing.active.value;
  useLayoutEffect(() => typing.offerNext(), [typing, typing.stage]);
  // Only now is there a keypad to scroll clear of, or room for all the lines again.
  useLayoutEffect(() => {
    if (active.byHand) elementOf(active.cell)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return h(
    "section.panel.scores",
    {
      id: idOf(null),
      tabindex: -1,
      "aria-label": t("scores.title"),
      onKeyDown: (event) => event.key === "Escape" && typing.moveTo(null),
    },
    h(
      "div.score-heads",
      { "aria-hidden": true },
      PARTS.map((part) => h("small", t(`scores.${part}`))),
    ),
    h(
      "div.score-rows",
      typing.players.map((player) => scoreRow(typing, player)),
    ),
    active.cell && keypad(typing, active.cell),
    children,
  );
}

/** @param {Typing} typing @param {BadgedPlayer} player */
function scoreRow(typing, player) {
  const [{ sheet, saved }, { id, name, total }] = [typing.round, player];
  const { left, points = null } = sheet.rows.find((row) => row.id === id) ?? {};
  const totals = points === null ? [total] : [total, total + points];
  return h(
    "div.score-row",
    { key: id, role: "group", "aria-label": name, class: classes({ blitzed: left === 0 }) },
    badge(player),
    h("span.who", h("span.name", name), h("small", !saved && totals.map(number).join(" → "))),
    icon("bolt"),
    PARTS.map((part) => field(typing, { player: id, part }, name)),
  );
}

/** @param {Typing} typing @param {Cell} cell @param {string} name */
function field(typing, cell, name) {
  const [{ sheet, draft }, { player, part }, written] = [typing.round, cell, typing.written.value];
  const [value, typed] = [valueIn(sheet.rows, cell), draft.review[part][player] ?? null];
  const text = value === null ? "" : (part === "points" ? signed : number)(value);
  const isHalfTyped = written && sameCell(written.cell, cell) && parsed(written.text, part) === typed;
  return h(`input.${part}`, {
    id: idOf(cell),
    value: isHalfTyped ? written.text : text,
    class: classes({
      active: sameCell(cell, typing.active.value.cell),
      overruled: typed !== null && ![null, typed].includes(valueIn(sheet.seen, cell)),
    }),
    // The keypad stands in for the phone's own keyboard.
    inputmode: "none",
    maxlength: part === "points" ? 4 : 2,
    autocomplete: "off",
    placeholder: "–",
    "aria-label": t(`scores.${part}-of`, { name }),
    "aria-invalid": sheet.warnings.some(({ code, rows }) => code === "impossible-score" && rows?.[0].id === player),
    onFocus: (event) => {
      event.currentTarget.select();
      typing.begin(cell);
    },
    onClick: () => typing.begin(cell),
    onInput: (event) =>
      typing.write(cell, event.currentTarget.value.replace(part === "points" ? /[^\d+−–-]/g : /\D/g, "")),
    onKeyDown: (event) => event.key === "Enter" && typing.moveOn(cell),
    onBlur: () => typing.finish(),
  });
}
