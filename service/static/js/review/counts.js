// What the photos of a review show, after the players' corrections. The twin of service/review/state.py.

import { TOP_NUMBER } from "../game.js";

/** @import { Counted, Doubt, Mark, Photo, Play, Point, Review, ShownKind, Spot, WithId } from "./types.js" */

/** @type {<Entry>(map: Record<string, Entry>) => WithId<Entry>[]} */
export const withIds = (map) => Object.entries(map).map(([id, entry]) => ({ id, ...entry }));

/** In the order that they were added. @param {Review} review @param {ShownKind | null} kind */
export function photosOf(review, kind = null) {
  return withIds(review.photos)
    .filter((photo) => !kind || photo.kind === kind)
    .sort((a, b) => a.order - b.order);
}

/** @type {(review: Review, spot: {mark?: string | null}) => Mark | undefined} */
export const markOf = (review, { mark }) => (mark ? review.marks[mark] : undefined);

/** @param {Review} review @param {string} photoId */
export const marksOn = (review, photoId) => withIds(review.marks).filter((mark) => mark.photo === photoId);

/** @param {Review} review @param {string} photoId */
export const areasOn = (review, photoId) => withIds(review.areas).filter((area) => area.photo === photoId);

/** @param {Review} review @param {string} photoId @param {Point} point */
export function areaAt(review, photoId, [x, y]) {
  return areasOn(review, photoId).find(({ xyxy }) => xyxy[0] <= x && x <= xyxy[2] && xyxy[1] <= y && y <= xyxy[3]);
}

/** @param {Review} review @param {Mark} mark */
export const counts = (review, mark) => !mark.ignored && !areaAt(review, mark.photo, mark.at);

/**
 * The ids of the marks that stand for the card of this mark or question, on other photos that show it better.
 * @param {Review} review @param {string} id
 */
export const originalsOf = (review, id) =>
  Object.values(review.photos)
    .flatMap(({ repeats }) => repeats?.[id] ?? [])
    .filter((mark) => mark in review.marks);

/** @param {Review} review @param {string} id */
export const isRepeat = (review, id) => originalsOf(review, id).length > 0;

/** The spot itself, or its card on the photo that counts it. @type {(review: Review, spot: Spot) => Spot} */
export function whereCounted(review, spot) {
  const [mark] = originalsOf(review, spot.mark ?? "");
  return mark ? whereCounted(review, { photo: review.marks[mark].photo, mark }) : spot;
}

/** A back on a pile is its 10, turned over. @param {Mark} mark */
export const heightOf = (mark) => (mark.side === "back" ? TOP_NUMBER : (mark.number ?? 0));

/** @param {Review} review @param {ShownKind} kind */
export function countedMarks(review, kind) {
  const marks = withIds(review.marks).filter((mark) => review.photos[mark.photo].kind === kind);
  return marks.filter((mark) => counts(review, mark) && !isRepeat(review, mark.id));
}

/** @param {ShownKind} kind */
export const showsPiles = (kind) => kind === "piles" || kind === "watched";

/** Whether it can be read again. One frame can't give what was counted or watched over many. @param {Photo} photo */
export const isStill = (photo) => ["photo", "live"].includes(photo.source);

/** Whether its marks stand for whole stacks, which were counted as they were dealt. @param {Photo} photo */
export const showsStacks = (photo) => photo.source === "count";

/** A photo of the piles at rest is surer than watching them grow. @param {Review} review */
const pilesKind = (review) => (photosOf(review, "piles").length ? "piles" : "watched");

/** @param {Review} review */
export const pilesOf = (review) => countedMarks(review, pilesKind(review)).filter((mark) => mark.dutch);

/** Those that are still in a pile, after the players' corrections of the piles. @param {Review} review */
export function countedPlays(review) {
  /** @param {Mark} top */
  const height = (top) => (top.dutch && counts(review, top) ? heightOf(top) : 0);
  return withIds(review.plays).filter((play) => play.level <= height(review.marks[play.mark]));
}

/** Whether the centre cards come from whose arm played them. Any backs overrule that. @param {Review} review */
export const goesByArms = (review) => photosOf(review, "watched").length > 0 && !photosOf(review, "backs").length;

/** @param {Review} review */
export function pileTotal(review) {
  if (!photosOf(review, pilesKind(review)).length) return null;
  return pilesOf(review).reduce((sum, top) => sum + heightOf(top), 0);
}

/** @param {Partial<Doubt>} question */
export const isAboutPhoto = (question) => !(question.mark || question.place || question.play || question.player);

/**
 * Whether it is time to turn the piles over: nothing says whose their cards are, or that their photo is to be retaken.
 * @param {Review} review
 */
export function awaitsBacks(review) {
  const hasOwners =
    photosOf(review, "backs").length ||
    goesByArms(review) ||
    Object.keys({ ...review.centre, ...review.points }).length;
  return pileTotal(review) !== null && !hasOwners && !Object.values(review.questions).some(isAboutPhoto);
}

/** The part of a review whose typed numbers win over a kind of photo. @type {Partial<Record<ShownKind, Counted>>} */
export const TYPED_OVER = { backs: "centre", blitz: "blitz_left" };

/** @param {Mark[]} marks */
export const cardsIn = (marks) => marks.reduce((cards, mark) => cards + mark.cards, 0);

/** @param {Play} play */
export const playInQuestion = (play) => !play.answered && !(play.player && play.sure);

/**
 * Those asked about what still counts, and one for each other card that lacks an owner or a height.
 * @type {(review: Review) => Doubt[]}
 */
export function unanswered(review) {
  /** @param {Doubt} doubt */
  const matters = ({ id, player, mark, photo, place, code }) => {
    if (isRepeat(review, mark ?? id)) return false;
    if (code === "hard-to-read") return pileTotal(review) === null;
    if (!player) return mark ? counts(review, review.marks[mark]) : !place || !areaAt(review, photo, place);
    const typed = player in review.blitz_left || player in review.points;
    return player in review.seats && !typed && !photosOf(review, "blitz").length;
  };
  const asked = withIds(review.questions).filter(matters);
  /** @type {(code: string) => (mark: WithId<Mark>) => Doubt} */
  const gap = (code) => (mark) => ({ id: mark.id, photo: mark.photo, code, mark: mark.id, place: null });
  const spread = [...countedMarks(review, "backs"), ...countedMarks(review, "blitz")];
  const gaps = [
    ...spread.filter((mark) => mark.side === "back" && !mark.owner).map(gap("unknown-deck")),
    ...countedMarks(review, "piles")
      .filter((top) => top.dutch && !heightOf(top))
      .map(gap("unreadable-pile")),
  ].filter((question) => !asked.some((other) => other.mark === question.mark && other.code !== "unsure-card"));
  const plays = (goesByArms(review) ? countedPlays(review) : [])
    .filter(playInQuestion)
    .map(({ id, photo }) => ({ id, photo, code: "unknown-player", play: id }));
  const open = [...asked, ...gaps].filter((question) => !isCountedByHand(review, question));
  // Where it adds up, a missed card would take a false one to make up for it, and those are asked about.
  /** @param {Doubt} doubt */
  const isMissedBack = ({ code, place, photo }) =>
    code === "maybe-missed" && place && review.photos[photo].kind === "backs";
  return [...(addsUp(review, open) ? open.filter((question) => !isMissedBack(question)) : open), ...plays];
}

/**
 * Whether the players' cards are as many as those of piles that nothing in `asked` doubts.
 * @param {Review} review @param {Doubt[]} asked
 */
function addsUp(review, asked) {
  const [backs, piles] = [countedMarks(review, "backs"), pilesKind(review)];
  /** @param {string} id */
  const cardsOf = (id) => review.centre[id] ?? cardsIn(backs.filter(({ owner }) => owner === id));
  const total = Object.keys(review.seats).reduce((sum, id) => sum + cardsOf(id), 0);
  return total === pileTotal(review) && !asked.some(({ photo }) => review.photos[photo].kind === piles);
}

/** Whether typed numbers leave nothing for the answer to change. @param {Review} review @param {Doubt} doubt */
function isCountedByHand(review, { photo, mark, deck, code }) {
  const { kind } = review.photos[photo];
  const [players, part] = [Object.keys(review.seats), TYPED_OVER[kind]];
  const typed = part ? review[part] : {};
  if (code === "hard-to-read") return players.every((id) => review.seats[id] !== deck || id in typed);
  if (!players.some((id) => id in typed)) return false;
  const owner = (mark ? review.marks[mark].owner : players.find((id) => deck && review.seats[id] === deck)) ?? "";
  if (["unsure-card", "maybe-missed"].includes(code)) return owner in typed;
  const marks = countedMarks(review, kind);
  if (code === "unsure-deck") return typed[owner] === cardsIn(marks.filter((each) => each.owner === owner));
  if (code !== "unknown-deck" || !players.every((id) => id in typed)) return false;
  // Backs that the numbers don't account for may be those of a player who was forgotten.
  const total = players.reduce((sum, id) => sum + typed[id], 0);
  return (
    total >= cardsIn(marks.filter(({ side }) => side === "back")) || (kind === "backs" && total === pileTotal(review))
  );
}
