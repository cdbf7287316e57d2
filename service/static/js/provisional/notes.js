// In a review: where the camera's unsettled numbers may lie.

import { h, whenChanged } from "../dom.js";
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
export function unsettled({ game, draft: { review, round }, sheet }) {
  const filmed = photosOf(review).findLast((photo) => Object.keys(photo.estimates ?? {}).length);
  const unsaved = Object.entries(filmed?.estimates ?? {}).flatMap(([player, own]) =>
    Object.entries(own).map(([part, estimate]) => ({ ...estimate, player, part })),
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
  const element = h("div.film-notes.stack");
  const draw = whenChanged(element);

  function confirm() {
    const cells = unsettled(round).map((cell) => ({ ...cell, cards: valueIn(round.sheet.rows, cell) }));
    round.draft.edit((review) => {
      for (const { part, player, cards } of cells) setNumber(review, part, player, cards);
    });
  }

  function update() {
    const cells = unsettled(round);
    const lines = round.players.flatMap(({ id, name }) =>
      cells.filter(({ player }) => player === id).map((cell) => t(`range.${cell.part}`, { ...cell, name })),
    );
    element.hidden = lines.length === 0;
    draw(lines, () => [
      h("p.banner", icon("help"), h("span", [...lines, t("provisional.kept")].join(" "))),
      h("button.button", { onclick: confirm }, t("provisional.confirm")),
    ]);
  }

  return { element, update };
}
