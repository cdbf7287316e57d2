// In a review: where the camera's unsettled numbers may lie.

import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { valueIn } from "../review/cells.js";
import { photosOf } from "../review/counts.js";
import { setNumber } from "../review/edits.js";
import { t } from "../words.js";

/**
 * Those that nobody has typed. The page's twin of `service/review/estimates.py`, which has the last word.
 * @param {import("../review/round.js").OpenRound} round
 * @returns {{player: string, part: "centre" | "blitz_left", least: number, most: number}[]}
 */
function unsettled({ game, draft: { review, round }, sheet }) {
  const filmed = photosOf(review).findLast((photo) => Object.keys(photo.estimates ?? {}).length);
  const unsaved = Object.entries(filmed?.estimates ?? {}).flatMap(([player, own]) =>
    /** @type {const} */ (["centre", "blitz_left"]).flatMap((part) =>
      own[part] ? [{ ...own[part], player, part }] : [],
    ),
  );
  const all = round ? game.provisional.filter((each) => each.round === round) : unsaved;
  return all.filter(
    (each) =>
      !["sure", "checked"].includes(each.status) &&
      !(each.player in review[each.part] || each.player in review.points) &&
      valueIn(sheet.rows, each) !== null,
  );
}

/** @param {import("../review/round.js").OpenRound} round */
export function rangeNotes(round) {
  const cells = unsettled(round);
  const lines = round.players.flatMap(({ id, name }) =>
    cells.filter(({ player }) => player === id).map((cell) => t(`range.${cell.part}`, { ...cell, name })),
  );
  if (!lines.length) return null;
  const { rows } = round.sheet;
  const confirm = () =>
    round.draft.edit((review) => {
      for (const cell of cells) setNumber(review, cell.part, cell.player, valueIn(rows, cell));
    });
  return h(
    "div.film-notes.stack",
    h("p.banner", icon("help"), h("span", [...lines, t("provisional.kept")].join(" "))),
    h("button.button", { onClick: confirm }, t("provisional.confirm")),
  );
}
