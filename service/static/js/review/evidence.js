// From a review to its scoresheet and its open questions. The twin of service/review/evidence.py.

import { PRINTED_PLAYER, PRINTED_RULES } from "../game.js";
import { cardsIn, countedMarks, countedPlays, photosOf, pileTotal, playInQuestion, unanswered } from "./counts.js";
import { inOrder } from "./grouping.js";
import { scoreRound } from "./scoresheet.js";

/** @import { Doubt, Evidence, Rules } from "./scoresheet.js" */
/** @import { Kind, Numbers, Review } from "./types.js" */
/** @typedef {{players: {id: string, blitz_pile?: number}[], rules?: Rules}} Dealt */
/** @typedef {ReturnType<typeof scoreReview>} Sheet */

/**
 * `seen` has the rows as they would be with nothing typed. `questions` are in the order to ask them.
 * @param {Review} review @param {Dealt} [game]
 */
export function scoreReview(review, game) {
  const evidence = evidenceOf(review, game);
  const { rows, total, warnings } = scoreRound(evidence);
  const seen = scoreRound({ ...evidence, typed_centre: {}, typed_left: {}, typed_points: {} }).rows;
  const flagged = warnings.filter((doubt) => doubt.needs_review);
  const questions = flagged.flatMap((doubt) => doubt.question ?? []);
  return { rows, seen, total, warnings, flagged, evidence, questions: inOrder(review, questions) };
}

/** @type {(review: Review, game?: Dealt) => Evidence} */
function evidenceOf(review, game) {
  /** @type {Record<string, Doubt[]>} */
  const doubts = { backs: [], plays: [], piles: [], blitz: [] };
  for (const question of unanswered(review)) {
    const { kind } = review.photos[question.photo];
    const about = (question.player && "blitz") || (question.play && "plays") || (kind === "watched" ? "piles" : kind);
    doubts[about].push({ code: question.twin ? "similar-photos" : question.code, needs_review: true, question });
  }
  const ids = Object.keys(review.seats);
  /** @param {(id: string) => number | null} number */
  const byId = (number) => Object.fromEntries(ids.map((id) => [id, number(id)]));
  /** @param {Numbers} numbers */
  const typed = (numbers) => Object.fromEntries(Object.entries(numbers).filter(([id]) => id in review.seats));
  /** @param {Kind} kind */
  const onPhotos = (kind) => {
    const marks = countedMarks(review, kind);
    const cards = byId((id) => {
      const own = marks.filter((mark) => mark.owner === id);
      // The camera can't tell the cards of a player without a deck, so to find none says nothing.
      return own.length || review.seats[id] ? cardsIn(own) : null;
    });
    const unowned = cardsIn(marks.filter((mark) => mark.side === "back" && !mark.owner));
    return photosOf(review, kind).length ? { cards, unowned, doubts: doubts[kind] } : null;
  };
  const [plays, total] = [countedPlays(review), pileTotal(review)];
  const played = {
    cards: byId((id) => plays.filter((play) => play.player === id).length),
    unowned: plays.filter((play) => playInQuestion(play) && !play.player).length,
    doubts: doubts.plays,
  };
  const seenLeft = { cards: byId((id) => review.seen_left[id] ?? null), unowned: 0, doubts: doubts.blitz };
  return {
    players: ids.map((id) => ({ id, ...PRINTED_PLAYER, ...game?.players.find((player) => player.id === id) })),
    backs: onPhotos("backs"),
    plays: photosOf(review, "watched").length ? played : null,
    piles: total === null ? null : { total, doubts: doubts.piles },
    leftovers: onPhotos("blitz") ?? seenLeft,
    typed_centre: typed(review.centre),
    typed_left: typed(review.blitz_left),
    typed_points: typed(review.points),
    rules: game?.rules ?? PRINTED_RULES,
  };
}
