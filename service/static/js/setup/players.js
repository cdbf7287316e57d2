// The players' names and decks.

import { h, redraw } from "../dom.js";
import { PRINTED_PLAYER } from "../game.js";
import { choices, segments } from "../parts/controls.js";
import { deckName, deckPicture, giveDeck, pickDeck } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";
import { regularsPicker } from "./regulars.js";
import { answersTo, deckOnReturn, freeDeck, taken, usualDeck, usualRules } from "./seating.js";

/** @typedef {import("./seating.js").Seat} Seat */
/** @typedef {{mostPlayers: number, decks: import("../types.js").Decks, regulars: import("../types.js").Regular[]}} Options */

const LONGEST_NAME_CHARS = 60;
const STATUSES = ["playing", "sitting-out", "left"];

/** @param {Seat} seat */
const hasOwnRules = (seat) =>
  ["head_start", "blitz_pile", "never_negative"].some((rule) => seat[rule] !== PRINTED_PLAYER[rule]);

/** @param {import("./seating.js").Setup} setup @param {import("../types.js").Decks} decks */
export function addSeat(setup, decks) {
  /** @type {Seat} */
  const seat = { ...PRINTED_PLAYER, name: "", deck: freeDeck(setup.players, decks, setup.preset), status: "playing" };
  setup.players.push(seat);
  return seat;
}

/**
 * It changes `setup` in place, and then calls `changed`.
 * @param {import("./seating.js").Setup} setup @param {Options} options @param {() => void} changed
 * @param {import("../types.js").Game} [stored] The game, if it has begun.
 */
export function playersPanel(setup, { mostPlayers, decks, regulars }, changed, stored) {
  const [rows, note] = [h("div.player-rows"), h("p.hint")];
  const add = h("button.button", { onclick: addPlayer }, icon("plus"), t("setup.add"));
  const seatOf = (regular) => setup.players.find((seat) => answersTo(regular, seat.name));
  const picker = regularsPicker(seatOf, toggle);
  // Someone who is in the game already leaves it by their own row.
  const pickable = regulars.filter((regular) => !seatOf(regular)?.id);
  const isLigretto = () => setup.preset === "ligretto";

  function addPlayer() {
    addSeat(setup, decks);
    draw();
    rows.lastElementChild?.querySelector("input")?.focus();
  }

  function toggle(regular) {
    const own = seatOf(regular);
    if (own) Object.assign(own, PRINTED_PLAYER, { name: "" });
    else if (taken(setup.players).length < mostPlayers) {
      const seat = setup.players.find((each) => !each.id && !each.name.trim()) ?? addSeat(setup, decks);
      giveDeck(setup.players, seat, usualDeck(regular, taken(setup.players), decks) ?? undefined);
      Object.assign(seat, usualRules(regular), { name: regular.name });
    }
    draw();
  }

  /** @param {Seat} seat */
  async function changeDeck(seat) {
    giveDeck(setup.players, seat, await pickDeck(setup.players, seat, isLigretto()));
    draw();
  }

  /** Enter goes on to the next seat, so that four names are typed without a tap. */
  function onkeydown(event, at) {
    const next = rows.children[at + 1]?.querySelector("input");
    if (event.key !== "Enter" || event.isComposing || !next || !event.target.value.trim()) return;
    event.preventDefault();
    next.focus();
  }

  /** @param {Seat} seat @param {number} at */
  function row(seat, at) {
    const label = t("setup.player", { n: at + 1 });
    const remove = () => {
      setup.players.splice(at, 1);
      draw();
      add.focus();
    };
    const rename = (event) => {
      const regularOf = (name) => regulars.find((regular) => answersTo(regular, name));
      const [was, is] = [seat.name, event.target.value].map(regularOf);
      seat.name = event.target.value;
      // Rules belong to the person and not the seat, but putting a new name's spelling right keeps them.
      if (!seat.id && ((was && was !== is) || !seat.name.trim())) Object.assign(seat, PRINTED_PLAYER);
      if (!seat.id && is && was !== is && !hasOwnRules(seat)) Object.assign(seat, usualRules(is), { team: seat.team });
      picker.draw(pickable);
      changed();
    };
    const setStatus = (status) => {
      seat.status = status;
      if (stored && status !== "left") seat.deck ??= deckOnReturn(stored, seat, setup.players);
      draw();
    };
    const statuses = STATUSES.map((status) => [status, t(`status.${status}`)]);
    const deck = t("setup.deck", { deck: deckName(seat.deck) });
    return h(
      "div.player-row",
      { role: "group", "aria-label": label },
      h(
        "button.deck-button",
        { "data-key": `deck-${at}`, "aria-label": deck, title: deck, onclick: () => changeDeck(seat) },
        deckPicture(seat.deck),
      ),
      h("input", {
        value: seat.name,
        maxlength: LONGEST_NAME_CHARS,
        placeholder: label,
        "aria-label": label,
        autocomplete: "off",
        autocapitalize: "words",
        enterkeyhint: at + 1 < setup.players.length ? "next" : "go",
        required: Boolean(seat.id),
        "data-key": `name-${at}`,
        oninput: rename,
        onkeydown: (event) => onkeydown(event, at),
      }),
      seat.id
        ? segments(seat.name, choices(`status-${at}`, statuses, seat.status, setStatus))
        : h("button.round", { "aria-label": t("setup.remove", { n: at + 1 }), onclick: remove }, icon("close")),
    );
  }

  function draw() {
    picker.draw(pickable);
    redraw(rows, setup.players.map(row));
    add.hidden = setup.players.length >= mostPlayers;
    note.textContent = t(isLigretto() ? "setup.ligretto-hint" : "setup.hint");
    changed();
  }

  // Between rounds, those at the table come before those who might join.
  const parts = setup.players.some((seat) => seat.id) ? [rows, note, picker.element] : [picker.element, rows, note];
  return { element: h("section.panel", h("h2", t("setup.players")), parts, add), draw };
}
