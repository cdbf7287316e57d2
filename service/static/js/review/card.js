// The dialog for one card or pile, or for a place where one is to be added.

import { COLOURS } from "../game.js";
import { h } from "../html.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { shownBy } from "./aiming.js";
import { answer, numberButtons, ownerButtons, pair, StackCounter } from "./answers.js";
import { closeUp } from "./close-ups.js";
import { heightOf, markOf, showsPiles, whereCounted } from "./counts.js";
import { giveTo, ignore, notPile, removeCard, setPile, setStack } from "./edits.js";

/** @import { Content } from "../html.js" */
/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Mark, Review, ShownKind, Spot } from "./types.js" */
/**
 * @template Target
 * @typedef {<Values extends unknown[]>(
 *   edit: (review: Review, target: Target, ...values: Values) => unknown, ...values: Values
 * ) => void} Apply Makes one of edits.js's corrections to what is being asked about.
 */
/** @typedef {{mark: Mark | undefined, apply: Apply<Spot>, players: BadgedPlayer[]}} Choosing */

/** @type {Record<string, [string, (props: Choosing) => Content]>} The question and the controls, by what is shown. */
const DIALOGS = {
  piles: ["ask.height", PileChoices],
  stacks: ["card.stack", stackChoices],
  backs: ["ask.whose", ownerChoices],
};

/**
 * On a small screen the tap may have been meant for the next card, so a tap on the close-up moves on to that.
 * @param {import("./round.js").OpenRound} round @param {Spot} tapped
 * @param {(review: Review) => void} [first] Part of the edit. @returns {Promise<void>}
 */
export async function editCard(round, tapped, first) {
  // The dialog stays as it opened, since another device may remove the card or its photo.
  const { marked } = round;
  const { review, players } = marked;
  const spot = whereCounted(review, tapped);
  if (!review.photos[spot.photo]) return;
  const [mark, shows] = [markOf(review, spot), shownBy(review.photos[spot.photo])];
  const [question, Controls] = DIALOGS[shows];
  /** @type {{change?: (review: Review) => unknown, instead?: Spot} | undefined} */
  const chosen = await openDialog(t(mark ? question : `card.add-${shows}`), (close) => {
    /** @type {Apply<Spot>} */
    const apply = (edit, ...values) =>
      close({ change: (/** @type {Review} */ review) => edit(review, spot, ...values) });
    return [
      closeUp(marked, spot, (instead) => close({ instead })),
      h("p.hint", t("card.aim")),
      h(Controls, { mark, apply, players }),
    ];
  });
  const { change, instead } = chosen ?? {};
  if (instead) return editCard(round, instead, first);
  if (!change) return;
  round.draft.edit((review) => {
    first?.(review);
    change(review);
  });
}

/** @param {Choosing} props */
export function stackChoices({ mark, apply, players }) {
  const owner = mark?.owner;
  /** @param {number} cards */
  const answers = (cards) => [
    ownerButtons(players, mark?.ignored ? null : owner, (chosen) => apply(setStack, chosen, cards)),
    mark &&
      h(
        owner ? "div.pair" : "div.stack",
        answer(t("card.ignore"), () => apply(ignore)),
        owner && answer(t("card.confirm"), () => apply(setStack, owner, cards), "primary"),
      ),
  ];
  return h(StackCounter, { cards: mark?.cards ?? 1, answers });
}

/** @param {Choosing} props */
function ownerChoices({ mark, apply, players }) {
  return [
    ownerButtons(players, mark?.ignored ? null : mark?.owner, (owner) => apply(giveTo, owner)),
    mark &&
      pair(
        answer(t("card.ignore"), () => apply(ignore)),
        answer(t("card.remove"), () => apply(removeCard)),
      ),
  ];
}

/** @param {Choosing} props */
function PileChoices({ mark, apply }) {
  const [colour, setColour] = useState(mark?.colour ?? null);
  /** @type {[string, Content][]} */
  const swatches = COLOURS.map((each) => [each, [h(`i.swatch.face-${each}`), t(`colour.${each}`)]]);
  return [
    h(
      "div.segments.colours",
      { role: "radiogroup", "aria-label": t("card.colour") },
      choices("colour", swatches, colour, setColour),
    ),
    numberButtons(mark?.dutch ? heightOf(mark) : null, (height) => apply(setPile, height, colour)),
    mark &&
      pair(
        answer(t("ask.not-pile"), () => apply(notPile)),
        answer(t("card.remove"), () => apply(removeCard)),
      ),
  ];
}

/**
 * A card in words, for the list that stands in for the photo.
 * @param {Mark} mark @param {ShownKind} kind @param {BadgedPlayer[]} players
 */
export function describeCard(mark, kind, players) {
  if (!showsPiles(kind)) {
    const name = players.find((player) => player.id === mark.owner)?.name ?? t("card.nobody");
    return mark.cards === 1 ? name : `${name}, ${t("piles.cards", { n: mark.cards })}`;
  }
  const face =
    mark.side === "back" ? t("card.turned") : [mark.colour && t(`colour.${mark.colour}`), mark.number ?? "?"];
  return t(mark.dutch ? "card.pile" : "card.other", { card: [face].flat().filter(Boolean).join(" ") });
}
