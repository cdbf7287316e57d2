// The dialog for one card or pile, or for a place where one is to be added.

import { h } from "../dom.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { t } from "../words.js";
import { answer, heightButtons, ownerButtons } from "./answers.js";
import { heightOf } from "./counts.js";
import { giveTo, ignore, notPile, removeCard, setPile } from "./edits.js";
import { closeUp } from "./overlay.js";

const COLOURS = ["red", "blue", "green", "yellow"];

export async function editCard(draft, spot, players) {
  const mark = draft.review.marks[spot.mark];
  const isPile = draft.review.photos[spot.photo].kind === "piles";
  const title = isPile ? t(mark ? "ask.height" : "card.add-pile") : t(mark ? "ask.whose" : "card.add");
  const change = await openDialog(title, (close) => {
    const apply = (edit, ...values) => close((review) => edit(review, spot, ...values));
    return [closeUp(draft, spot, players), isPile ? pileChoices(mark, apply) : ownerChoices(mark, players, apply)];
  });
  if (change) draft.edit(change);
}

function ownerChoices(mark, players, apply) {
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
    heightButtons(mark?.dutch ? heightOf(mark) : null, (height) => apply(setPile, height, colour)),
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
  if (kind !== "piles") return players.find((player) => player.id === mark.owner)?.name ?? t("card.nobody");
  const face =
    mark.side === "back" ? t("card.turned") : [mark.colour && t(`colour.${mark.colour}`), mark.number ?? "?"];
  return t(mark.dutch ? "card.pile" : "card.other", { card: [face].flat().filter(Boolean).join(" ") });
}
