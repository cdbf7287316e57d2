// What a review adds up to, so that totals follow a tap at once. The service counts again when it saves.

export const TOP_NUMBER = 10;
export const BLITZ_PILE_SIZE = 10;
export const DECK_SIZE = 40;
const PENALTY_PER_BLITZ_CARD = 2;

const withIds = (map) => Object.entries(map).map(([id, entry]) => ({ id, ...entry }));

/** In the order that they were added. */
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

/** A number is null until it is typed or photographed. `seen` is the photos' count, typed over or not. */
export function scoreOf(review, playerId) {
  const backs = (kind) =>
    photosOf(review, kind).length
      ? countedMarks(review, kind).reduce((sum, mark) => sum + (mark.owner === playerId ? mark.cards : 0), 0)
      : null;
  const arms = () => countedPlays(review).filter((play) => play.player === playerId).length;
  const count = (seen, typed) => ({ seen, value: typed[playerId] ?? seen });
  const centre = count(goesByArms(review) ? arms() : backs("backs"), review.centre);
  const left = count(backs("blitz"), review.blitz_left);
  const known = centre.value !== null && left.value !== null;
  return {
    centre,
    left,
    points: known ? centre.value - PENALTY_PER_BLITZ_CARD * left.value : null,
    possible: left.value <= BLITZ_PILE_SIZE && centre.value + left.value <= DECK_SIZE,
  };
}

/** Whether there are piles, and nothing yet to say whose their cards are. */
export function awaitsBacks(review) {
  const hasOwners = photosOf(review, "backs").length || goesByArms(review) || Object.keys(review.centre).length;
  return pileTotal(review) !== null && !hasOwners;
}

export function centreTotal(review) {
  const values = Object.keys(review.seats).map((player) => scoreOf(review, player).centre.value);
  return values.includes(null) ? null : values.reduce((sum, value) => sum + value, 0);
}

/** Those that can make others needless come first: which of two photos to keep, then a whole photo's faults. */
export function openQuestions(review) {
  const matters = (question) =>
    question.mark
      ? counts(review, review.marks[question.mark])
      : !question.place || !areaAt(review, question.photo, question.place);
  const asked = withIds(review.questions).filter(matters);
  const gap = (code) => (mark) => ({ id: mark.id, photo: mark.photo, code, mark: mark.id, place: null });
  const spread = [...countedMarks(review, "backs"), ...countedMarks(review, "blitz")];
  const gaps = [
    ...spread.filter((mark) => mark.side === "back" && !mark.owner).map(gap("unknown-deck")),
    ...pilesOf(review)
      .filter((top) => !heightOf(top))
      .map(gap("unreadable-pile")),
  ].filter((question) => !asked.some((other) => other.mark === question.mark));
  const plays = (goesByArms(review) ? countedPlays(review) : [])
    .filter((play) => !play.answered && !(play.player && play.sure))
    .map(({ id, photo }) => ({ id, photo, code: "unknown-player", play: id }));
  const isNarrow = (question) => Boolean(question.mark || question.place || question.play);
  // Backs that are nobody's look like few cards each, so whose they are is settled before what they are.
  const rank = (question) => (question.twin ? -1 : question.code === "maybe-blitz" ? 2 : isNarrow(question));
  return [...asked, ...gaps, ...plays].sort((a, b) => rank(a) - rank(b));
}
