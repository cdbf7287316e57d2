// Which provisional numbers are worth a question just now. Nothing here touches the page.

/** @typedef {import("../types.js").Provisional} Provisional */
/** @typedef {Pick<import("../video/filmed.js").Filmed, "game" | "scene">} Watched */

/**
 * In the order to ask them. While the win hangs on some, only those. Otherwise the real doubts of the round on the table,
 * or of the last one until its cards have been shuffled into the next.
 * @param {Watched} filmed
 * @param {string | null} only A guest, who is also asked about their own numbers that merely lack a second witness.
 * @returns {Provisional[]}
 */
export function asksOf({ game, scene }, only = null) {
  const open = game.provisional.filter((each) => each.status !== "too-late" && (!only || each.player === only));
  const asked = scene ? scene.asked.filter((each) => !only || each.player === only) : [];
  if (scene && asked.length) {
    const where = { round: `${scene.film}-${scene.round}`, number: game.rounds.length + 1 };
    return asked.map((each) => ({
      ...each,
      ...where,
      status: "asked",
      decides: false,
      scene: { film: scene.film, round: scene.round },
    }));
  }
  if (game.undecided) return open.filter((each) => each.decides);
  if (game.winner || (scene && scene.under_way)) return [];
  return open.filter((each) => each.number === game.rounds.length && (only || each.status === "asked"));
}

/** The answers to offer first. @param {Provisional} ask @returns {number[]} */
export function answersTo({ likely, least, most }) {
  return likely.length ? likely : Array.from({ length: most - least + 1 }, (_, index) => least + index);
}
