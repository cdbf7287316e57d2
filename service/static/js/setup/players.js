// The players' names and decks.

import { MOST_PLAYERS, PRINTED_PLAYER } from "../game.js";
import { useFocusIn } from "../hooks.js";
import { h } from "../html.js";
import { choices, segments } from "../parts/controls.js";
import { deckName, deckPicture, giveDeck, pickDeck } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { useRef } from "../vendor/preact.js";
import { t } from "../words.js";
import { RegularsPicker } from "./regulars.js";
import { answersTo, deckOnReturn, freeDeck, LONGEST_NAME_CHARS, taken, usualDeck, usualRules } from "./seating.js";

/** @import { Decks, Game, Regular, Status } from "../types.js" */
/** @import { SetupForm } from "./form.js" */
/** @import { Seat, Setup } from "./seating.js" */
/** @typedef {{decks: Decks, regulars: Regular[]}} Options */

/** @type {Status[]} */
const STATUSES = ["playing", "sitting-out", "left"];
const OWN_RULES = /** @type {const} */ (["head_start", "blitz_pile", "never_negative"]);

/** @param {Seat} seat */
const hasOwnRules = (seat) => OWN_RULES.some((rule) => seat[rule] !== PRINTED_PLAYER[rule]);

/** @param {Seat[]} seats @param {Regular} regular */
const seatOf = (seats, regular) => seats.find((seat) => answersTo(regular, seat.name));

/** @param {Setup} setup @param {Decks} decks */
export function addSeat(setup, decks) {
  /** @type {Seat} */
  const seat = { ...PRINTED_PLAYER, name: "", deck: freeDeck(setup.players, decks, setup.preset), status: "playing" };
  setup.players.push(seat);
  return seat;
}

/** @param {Setup} setup @param {Regular} regular @param {Options} options */
function toggleRegular(setup, regular, { decks }) {
  const own = seatOf(setup.players, regular);
  if (own) Object.assign(own, PRINTED_PLAYER, { name: "" });
  else if (taken(setup.players).length < MOST_PLAYERS) {
    const seat = setup.players.find((each) => !each.id && !each.name.trim()) ?? addSeat(setup, decks);
    giveDeck(setup.players, seat, usualDeck(regular, taken(setup.players), decks) ?? undefined);
    Object.assign(seat, usualRules(regular), { name: regular.name });
  }
}

/** @param {Seat} seat @param {string} name @param {Regular[]} regulars */
function rename(seat, name, regulars) {
  const [was, is] = [seat.name, name].map((each) => regulars.find((regular) => answersTo(regular, each)));
  seat.name = name;
  if (seat.id) return;
  // Rules belong to the person and not the seat, but putting a new name's spelling right keeps them.
  if ((was && was !== is) || !name.trim()) Object.assign(seat, PRINTED_PLAYER);
  if (is && was !== is && !hasOwnRules(seat)) Object.assign(seat, usualRules(is), { team: seat.team });
}

/** @param {{form: SetupForm, options: Options, stored?: Game}} props `stored` is the game, if it has begun. */
export function PlayersPanel({ form, options, stored }) {
  const { players: seats, preset } = form.setup.value;
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  const focus = useFocusIn(panel);
  /** @param {number} at */
  const focusName = (at) => focus(`.player-row:nth-child(${at + 1}) > input`);

  function addPlayer() {
    form.edit((setup) => addSeat(setup, options.decks));
    focusName(seats.length);
  }

  /** @param {Seat} seat @param {number} at */
  function row(seat, at) {
    const [label, deck] = [t("setup.player", { n: at + 1 }), t("setup.deck", { deck: deckName(seat.deck) })];
    const isLast = at + 1 === seats.length;
    const changeDeck = async () => {
      const picked = await pickDeck(seats, seat, preset === "ligretto");
      form.edit(({ players }) => giveDeck(players, players[at], picked));
    };
    const remove = () => {
      form.edit(({ players }) => players.splice(at, 1));
      focus(":scope > .button");
    };
    /** @param {Status} status */
    const setStatus = (status) => {
      const isBack = stored && status !== "left" && !seat.deck;
      form.editSeat(at, { status, deck: isBack ? deckOnReturn(stored, seat, seats) : seat.deck });
    };
    return h(
      "div.player-row",
      { role: "group", "aria-label": label },
      h("button.deck-button", { "aria-label": deck, title: deck, onClick: changeDeck }, deckPicture(seat.deck)),
      h("input", {
        value: seat.name,
        maxlength: LONGEST_NAME_CHARS,
        placeholder: label,
        "aria-label": label,
        autocomplete: "off",
        autocapitalize: "words",
        enterkeyhint: isLast ? "go" : "next",
        required: Boolean(seat.id),
        onInput: ({ currentTarget }) =>
          form.edit(({ players }) => rename(players[at], currentTarget.value, options.regulars)),
        // Enter goes on to the next seat, so that four names are typed without a tap.
        onKeyDown: (event) => {
          if (event.key !== "Enter" || event.isComposing || isLast || !seat.name.trim()) return;
          event.preventDefault();
          focusName(at + 1);
        },
      }),
      seat.id
        ? segments(
            seat.name,
            choices(
              `status-${at}`,
              STATUSES.map((status) => [status, t(`status.${status}`)]),
              seat.status,
              setStatus,
            ),
          )
        : h("button.round", { "aria-label": t("setup.remove", { n: at + 1 }), onClick: remove }, icon("close")),
    );
  }

  const picker = h(RegularsPicker, {
    // Someone who is in the game already leaves it by their own row.
    regulars: options.regulars.filter((regular) => !seatOf(stored?.players ?? [], regular)),
    seatOf: (regular) => seatOf(seats, regular),
    toggle: (regular) => form.edit((setup) => toggleRegular(setup, regular, options)),
  });
  // Between rounds, those at the table come before those who might join.
  return h(
    "section.panel",
    { ref: panel },
    h("h2", t("setup.players")),
    !stored && picker,
    h("div.player-rows", seats.map(row)),
    h("p.hint", t(preset === "ligretto" ? "setup.ligretto-hint" : "setup.hint")),
    stored && picker,
    seats.length < MOST_PLAYERS && h("button.button", { onClick: addPlayer }, icon("plus"), t("setup.add")),
  );
}
