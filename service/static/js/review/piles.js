// The Dutch Piles as they were read, and the check of their total against the players' cards.

import { DECK_SIZE } from "../game.js";
import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { number, t } from "../words.js";
import { describeCard, editCard } from "./card.js";
import { limitsOf } from "./cells.js";
import { countButton } from "./counting.js";
import { counts, goesByArms, heightOf, marksOn, photosOf, pilesOf, pileTotal } from "./counts.js";
import { recountFor } from "./recount.js";

/** @import { OpenRound } from "./round.js" */

/** With nothing in doubt. The line under the scores then says all there is to say. @param {import("./evidence.js").Sheet} sheet */
export const matchesPiles = ({ evidence, total, flagged }) => evidence.piles?.total === total && !flagged.length;

/** @param {OpenRound} round */
export function pilesPanel(round) {
  const { review, players } = round.marked;
  const total = pileTotal(review);
  if (total === null)
    return photosOf(review, "backs").length > 0 && h("section.panel.piles", h("p.hint", t("check.none")));
  if (matchesPiles(round.sheet)) return null;
  const piles = pilesOf(review).map((top) =>
    h(
      `button.pile-card.face-${top.colour ?? "hidden"}`,
      {
        key: top.id,
        "aria-label": describeCard(top, "piles", players),
        onClick: () => editCard(round, { photo: top.photo, mark: top.id }),
      },
      heightOf(top) || "?",
    ),
  );
  const title = h("h2", t("piles.piles", { n: piles.length }), ", ", t("piles.cards", { n: total }));
  return h("section.panel.piles", title, h("div.pile-row", piles));
}

/** @param {OpenRound} round */
export function totalCheck(round) {
  const [{ review }, { total, evidence, questions }] = [round.draft, round.sheet];
  const fault = impossibility(round) ?? totalFault(round);
  const recount = !questions.length && recountFor(review, round.sheet);
  // Watching gives both the piles and their owners, so that the two agree proves nothing.
  const proven = total !== null && evidence.piles && !(goesByArms(review) && !photosOf(review, "piles").length);
  return h(
    "div.check",
    { role: "status" },
    fault
      ? h("p.banner.bad", icon("warning"), h("span", fault), recount && countButton(round, recount, "small"))
      : proven && h("p.banner.good", icon("check"), t("check.match", { total })),
  );
}

/** Why a player's numbers can't be right, or null. @param {OpenRound} round */
function impossibility({ players, sheet: { warnings, evidence } }) {
  const row = warnings.find(({ code }) => code === "impossible-score")?.rows?.[0];
  if (!row) return null;
  const { id: player, centre, left } = row;
  const name = players.find(({ id }) => id === player)?.name;
  const [, dealt] = limitsOf(evidence, { player, part: "blitz_left" });
  if (centre === null && left === null) {
    const [least, most] = limitsOf(evidence, { player, part: "points" }).map(number);
    return t("check.points", { name, least, most });
  }
  if ((left ?? 0) > dealt) return t("check.blitz-pile", { name, n: dealt });
  return t("check.deck", { name, n: (centre ?? 0) + (left ?? 0), most: DECK_SIZE });
}

/**
 * Why the players' cards aren't those of the piles, with the likeliest cause, or null if nothing says that they aren't.
 * @param {OpenRound} round
 */
export function totalFault({ draft: { review }, sheet: { rows, total: centre, evidence } }) {
  if (centre === null) return null;
  const unowned = centre - rows.reduce((sum, row) => sum + (row.centre ?? 0), 0);
  const total = evidence.piles?.total ?? centre;
  if (unowned && evidence.backs) return t("check.unowned", { n: unowned });
  if (total === centre) return null;
  const values = { total, centre, n: Math.abs(total - centre) };
  if (!evidence.backs || Object.keys(evidence.typed_centre).length) return t("check.numbers", values);
  if (centre > total) return t("check.over", values);
  const marks = photosOf(review, "backs").flatMap((photo) => marksOn(review, photo.id));
  const leftOut = marks.some((mark) => mark.side === "back" && !mark.owner && !counts(review, mark));
  return t(leftOut ? "check.left-out" : "check.short", values);
}
