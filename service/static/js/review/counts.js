// What the photos of a review show, after the players' corrections. The twin of service/review/state.py.

import { TOP_NUMBER } from "../game.js";

const withIds = (map) => Object.entries(map).map(([id, entry]) => ({ id, ...entry }));

/**
 * In the order that they were added.
 * @param {any} review @param {string | null} kind
 */
export function photosOf(review, kind = null) {
  return withIds(review.photos)
    .filter((photo) => !kind || photo.kind === kind)
    .sort((a, b) => a.order - b.order);
}

export const marksOn = (review, photoId) => withIds(review.marks).filter((mark) => mark.photo === photoId);
export const areasOn = (review, photoId) => withIds(review.areas).filter((area) => area.photo === photoId);

export function areaAt(review, photoId, [x, y]) {
  return areasOn(review, photoId).find(({ xyxy }) => xyxy[0] <= x && x <= xyxy[2] && xyxy[1] <= y && y <= xyxy[3]);
}

export const counts = (review, mark) => !mark.ignored && !areaAt(review, mark.photo, mark.at);

/** A back on a pile is its 10, turned over. */
export const heightOf = (mark) => (mark.side === "back" ? TOP_NUMBER : (mark.number ?? 0));

export function countedMarks(review, kind) {
  return withIds(review.marks).filter((mark) => review.photos[mark.photo].kind === kind && counts(review, mark));
}

export const showsPiles = (kind) => kind === "piles" || kind === "watched";

/** Whether it can be read again. One frame can't give what was counted or watched over many. */
export const isStill = (photo) => ["photo", "live"].includes(photo.source);

/** Whether its marks stand for whole stacks, which were counted as they were dealt. */
export const showsStacks = (photo) => photo.source === "count";

/** A photo of the piles at rest is surer than watching them grow. */
const pilesKind = (review) => (photosOf(review, "piles").length ? "piles" : "watched");

export const pilesOf = (review) => countedMarks(review, pilesKind(review)).filter((mark) => mark.dutch);

/** Those that are still in a pile, after the players' corrections of the piles. */
export function countedPlays(review) {
  const height = (top) => (top.dutch && counts(review, top) ? heightOf(top) : 0);
  return withIds(review.plays).filter((play) => play.level <= height(review.marks[play.mark]));
}

/** Whether the centre cards come from whose arm played them. Any backs overrule that. */
export const goesByArms = (review) => photosOf(review, "watched").length > 0 && !photosOf(review, "backs").length;

export function pileTotal(review) {
  if (!photosOf(review, pilesKind(review)).length) return null;
  return pilesOf(review).reduce((sum, top) => sum + heightOf(top), 0);
}

/** Whether there are piles, and nothing yet to say whose their cards are. */
export function awaitsBacks(review) {
  const hasOwners =
    photosOf(review, "backs").length ||
    goesByArms(review) ||
    Object.keys({ ...review.centre, ...review.points }).length;
  return pileTotal(review) !== null && !hasOwners;
}

export const playInQuestion = (play) => !play.answered && !(play.player && play.sure);

/** Those asked about what still counts, and one for each other card that lacks an owner or a height. */
export function unanswered(review) {
  const matters = ({ player, mark, photo, place }) => {
    if (!player) return mark ? counts(review, review.marks[mark]) : !place || !areaAt(review, photo, place);
    const typed = player in review.blitz_left || player in review.points;
    return player in review.seats && !typed && !photosOf(review, "blitz").length;
  };
  const asked = withIds(review.questions).filter(matters);
  const gap = (code) => (mark) => ({ id: mark.id, photo: mark.photo, code, mark: mark.id, place: null });
  const spread = [...countedMarks(review, "backs"), ...countedMarks(review, "blitz")];
  const gaps = [
    ...spread.filter((mark) => mark.side === "back" && !mark.owner).map(gap("unknown-deck")),
    ...countedMarks(review, "piles")
      .filter((top) => top.dutch && !heightOf(top))
      .map(gap("unreadable-pile")),
  ].filter((question) => !asked.some((other) => other.mark === question.mark));
  const plays = (goesByArms(review) ? countedPlays(review) : [])
    .filter(playInQuestion)
    .map(({ id, photo }) => ({ id, photo, code: "unknown-player", play: id }));
  return [...asked, ...gaps, ...plays];
}
