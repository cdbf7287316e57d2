// The dialog for one card or pile, or for a place where one is to be added.

import { h } from "../dom.js";
import { COLOURS } from "../game.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { t } from "../words.js";
import { shownBy } from "./aiming.js";
import { answer, numberButtons, ownerButtons, stackCounter } from "./answers.js";
import { heightOf, showsPiles, whereCounted } from "./counts.js";
import { giveTo, ignore, notPile, removeCard, setPile, setStack } from "./edits.js";
import { closeUp, tappable } from "./overlay.js";

/** @type {Record<string, [string, Function]>} The question and the controls, by what the photo shows. */
const DIALOGS = {
  piles: ["ask.height", pileChoices],
  stacks: ["card.stack", stackChoices],
  backs: ["ask.whose", ownerChoices],
};

/**
 * On a small screen the tap may have been meant for the next card, so a tap on the close-up moves on to that.
 * @param {any} draft @param {any} tapped @param {any[]} players @param {(review: any) => void} [first] Part of the edit.
 */
export async function editCard(draft, tapped, players, first) {
  const spot = whereCounted(draft.review, tapped);
  const [mark, shows] = [draft.review.marks[spot.mark], shownBy(draft.review.photos[spot.photo])];
  const [question, controls] = DIALOGS[shows];
  const { change, instead } =
    (await openDialog(t(mark ? question : `card.add-${shows}`), (close) => [
      tappable(closeUp(draft, spot, players), draft, spot.photo, (instead) => close({ instead })),
      h("p.hint", t("card.aim")),
      controls(mark, (edit, ...values) => close({ change: (review) => edit(review, spot, ...values) }), players),
    ])) ?? {};
  if (instead) return editCard(draft, instead, players, first);
  if (!change) return;
  draft.edit((review) => {
    first?.(review);
    change(review);
  });
}

export function stackChoices(mark, apply, players) {
  const cards = stackCounter(mark?.cards ?? 1);
  const give = (owner) => apply(setStack, owner, cards.value());
  return [
    cards.element,
    ownerButtons(players, mark?.ignored ? null : mark?.owner, give),
    mark &&
      h(
        mark.owner ? "div.pair" : "div.stack",
        answer(t("card.ignore"), () => apply(ignore)),
        mark.owner && answer(t("card.confirm"), () => give(mark.owner), ".primary"),
      ),
  ];
}

function ownerChoices(mark, apply, players) {
  return [
    ownerButtons(players, mark?.ignored ? null : mark?.owner, (owner) => apply(giveTo, owner)),
    mark &&
      h(
        "div.pair",
        answer(t("card.ignore"), () => apply(ignore)),
        answer(t("card.remove"), () => apply(removeCard)),
      ),
  ];
}

function pileChoices(mark, apply) {
  let colour = mark?.colour;
  /** @type {[string, import("../html.js").Content][]} */
  const swatches = COLOURS.map((each) => [each, [h(`i.swatch.face-${each}`), t(`colour.${each}`)]]);
  return [
    h(
      "div.segments.colours",
      { role: "radiogroup", "aria-label": t("card.colour") },
      choices("colour", swatches, colour, (chosen) => {
        colour = chosen;
      }),
    ),
    numberButtons(mark?.dutch ? heightOf(mark) : null, (height) => apply(setPile, height, colour)),
    mark &&
      h(
        "div.pair",
        answer(t("ask.not-pile"), () => apply(notPile)),
        answer(t("card.remove"), () => apply(removeCard)),
      ),
  ];
}

/** A card in words, for the list that stands in for the photo. */
export function describeCard(mark, kind, players) {
  if (!showsPiles(kind)) {
    const name = players.find((player) => player.id === mark.owner)?.name ?? t("card.nobody");
    return mark.cards === 1 ? name : `${name}, ${t("piles.cards", { n: mark.cards })}`;
  }
  const face =
    mark.side === "back" ? t("card.turned") : [mark.colour && t(`colour.${mark.colour}`), mark.number ?? "?"];
  return t(mark.dutch ? "card.pile" : "card.other", { card: [face].flat().filter(Boolean).join(" ") });
}
