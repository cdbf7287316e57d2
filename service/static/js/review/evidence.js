// From a review to its scoresheet and its open questions. The twin of service/review/evidence.py.

import { PRINTED_PLAYER, PRINTED_RULES } from "../game.js";
import { countedMarks, countedPlays, photosOf, pileTotal, playInQuestion, unanswered } from "./counts.js";
import { scoreRound } from "./scoresheet.js";

/** @typedef {ReturnType<typeof scoreReview>} Sheet */

/**
 * `seen` has the rows as they would be with nothing typed. `questions` are in the order to ask them.
 * @param {any} review
 * @param {{players: {id: string, blitz_pile?: number}[], rules?: import("./scoresheet.js").Rules}} [game]
 */
export function scoreReview(review, game) {
  const evidence = evidenceOf(review, game);
  const { rows, total, warnings } = scoreRound(evidence);
  const seen = scoreRound({ ...evidence, typed_centre: {}, typed_left: {}, typed_points: {} }).rows;
  const flagged = warnings.filter((doubt) => doubt.needs_review);
  const questions = flagged.flatMap((doubt) => ("question" in doubt ? [doubt.question] : []));
  return { rows, seen, total, warnings, flagged, evidence, questions: inOrder(review, questions) };
}

export const openQuestions = (review) => scoreReview(review).questions;

/** @returns {import("./scoresheet.js").Evidence} */
function evidenceOf(review, game) {
  /** @type {Record<string, any[]>} */
  const doubts = { backs: [], plays: [], piles: [], blitz: [] };
  for (const question of unanswered(review)) {
    const { kind } = review.photos[question.photo];
    const about = (question.player && "blitz") || (question.play && "plays") || (kind === "watched" ? "piles" : kind);
    doubts[about].push({ code: question.twin ? "similar-photos" : question.code, needs_review: true, question });
  }
  const ids = Object.keys(review.seats);
  const byId = (number) => Object.fromEntries(ids.map((id) => [id, number(id)]));
  const typed = (numbers) => Object.fromEntries(Object.entries(numbers).filter(([id]) => id in review.seats));
  const onPhotos = (kind) => {
    const marks = countedMarks(review, kind);
    const sum = (chosen) => marks.filter(chosen).reduce((cards, mark) => cards + mark.cards, 0);
    const cards = byId((id) => sum((mark) => mark.owner === id));
    const unowned = sum((mark) => mark.side === "back" && !mark.owner);
    return photosOf(review, kind).length ? { cards, unowned, doubts: doubts[kind] } : null;
  };
  const [plays, total] = [countedPlays(review), pileTotal(review)];
  const played = {
    cards: byId((id) => plays.filter((play) => play.player === id).length),
    unowned: plays.filter((play) => playInQuestion(play) && !play.player).length,
    doubts: doubts.plays,
  };
  const seenLeft = { cards: byId((id) => review.seen_left[id] ?? null), unowned: 0, doubts: doubts.blitz };
  const dealt = (id) => game?.players.find((player) => player.id === id)?.blitz_pile ?? PRINTED_PLAYER.blitz_pile;
  return {
    players: ids.map((id) => ({ id, blitz_pile: dealt(id) })),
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

export const isAboutPhoto = (question) => !(question.mark || question.place || question.play || question.player);

/**
 * First come those that can make others needless: which of two photos to keep, a whole photo's faults, and whose an
 * unknown deck is. Then the riskiest. Those that one answer settles are joined, and the first has them all as `group`.
 */
function inOrder(review, questions) {
  const groupOf = (question) => {
    const mark = review.marks[question.mark];
    if (mark && !mark.owner && mark.design != null) return `design ${question.photo} ${mark.design}`;
    const isAdvice = isAboutPhoto(question) && !question.twin && question.code !== "maybe-blitz";
    return isAdvice ? `advice ${question.photo}` : question.id;
  };
  const groups = new Map();
  for (const question of questions) groups.set(groupOf(question), [...(groups.get(groupOf(question)) ?? []), question]);
  // Backs that are nobody's look like few cards each, so whose they are is settled before what they are.
  const rank = (question) => {
    if (question.twin) return 0;
    if (question.code === "maybe-blitz") return 4;
    return isAboutPhoto(question) ? 1 : question.group.length > 1 ? 2 : 3;
  };
  return [...groups.values()]
    .map((group) => ({ ...group[0], group }))
    .sort((a, b) => rank(a) - rank(b) || b.group.length - a.group.length || (b.risk ?? 0) - (a.risk ?? 0));
}
