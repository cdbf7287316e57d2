// The dialog for one card or pile, or for a place where one is to be added.

import { h } from "../dom.js";
import { COLOURS } from "../game.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { t } from "../words.js";
import { answer, numberButtons, ownerButtons, stackCounter } from "./answers.js";
import { heightOf, showsPiles, showsStacks } from "./counts.js";
import { giveTo, ignore, notPile, removeCard, setPile, setStack } from "./edits.js";
import { closeUp } from "./overlay.js";

export async function editCard(draft, spot, players) {
  const mark = draft.review.marks[spot.mark];
  const photo = draft.review.photos[spot.photo];
  const [shows, question, controls] =
    (showsPiles(photo.kind) && ["piles", "ask.height", pileChoices]) ||
    (showsStacks(photo) ? ["stacks", "card.stack", stackChoices] : ["backs", "ask.whose", ownerChoices]);
  const change = await openDialog(t(mark ? question : `card.add-${shows}`), (close) => {
    const apply = (edit, ...values) => close((review) => edit(review, spot, ...values));
    return [closeUp(draft, spot, players), controls(mark, apply, players)];
  });
  if (change) draft.edit(change);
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
