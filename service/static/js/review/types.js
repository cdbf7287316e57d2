// A review as in service/review/state.py, for the type checker. Nothing imports this at run time.

/** @typedef {number[]} Point In a stored photo's pixels. */
/** @typedef {"piles" | "backs" | "blitz"} Kind */
/** @typedef {Kind | "watched"} ShownKind */
/** @typedef {"centre" | "blitz_left"} Counted */
/** @typedef {Counted | "points"} Part */
/** @typedef {Record<string, number>} Numbers By player id. */
/** @template Entry @typedef {Entry & {id: string}} WithId */

/**
 * @typedef {object} Photo
 * @property {ShownKind} kind
 * @property {Point} size
 * @property {number} order
 * @property {string} digest
 * @property {"photo" | "live" | "count" | "watch"} source
 * @property {string | null} [film]
 * @property {Record<string, Partial<Record<Counted, {least: number, most: number, status: string}>>>} [estimates]
 * @property {Record<string, string[]>} [repeats]
 */

/**
 * @typedef {object} Mark
 * @property {string} photo
 * @property {Point} at
 * @property {Point[] | null} corners
 * @property {"face" | "back"} side
 * @property {string | null} colour
 * @property {number | null} number
 * @property {string | null} owner
 * @property {boolean} dutch
 * @property {boolean} ignored
 * @property {number} cards
 * @property {number | null} [design]
 * @property {boolean} answered
 */

/**
 * @typedef {object} Play
 * @property {string} photo
 * @property {string} mark
 * @property {number} level
 * @property {string | null} colour
 * @property {number} number
 * @property {string | null} player
 * @property {boolean} sure
 * @property {boolean} answered
 * @property {string[]} frames
 * @property {number | null} [time]
 */

/** @typedef {{photo: string, xyxy: number[]}} Area */

/**
 * @typedef {object} Spot A card that has a `mark`, or a `place` where one may be. It has an `id` if it is a doubt's.
 * @property {string} photo
 * @property {string | null} [mark]
 * @property {Point | null} [place]
 * @property {Point[] | null} [outline]
 * @property {string} [id]
 */

/**
 * @typedef {object} Asked What a stored question has beside its spot.
 * @property {string} code
 * @property {string} [message]
 * @property {string | null} [deck]
 * @property {number | null} [earlier_round]
 * @property {string | null} [twin]
 * @property {string[]} [shared]
 * @property {string | null} [play]
 * @property {string | null} [player]
 * @property {number} [risk]
 */

/** @typedef {WithId<Spot & Asked>} Doubt */

/**
 * @typedef {object} Review
 * @property {Record<string, string | null>} seats
 * @property {Record<string, Photo>} photos
 * @property {Record<string, Mark>} marks
 * @property {Record<string, Area>} areas
 * @property {Record<string, Spot & Asked>} questions
 * @property {Record<string, Play>} plays
 * @property {Numbers} centre
 * @property {Numbers} blitz_left
 * @property {Numbers} points
 * @property {Numbers} seen_left
 */

/** @typedef {{id: string, game: string, round: string | null, revision: number, review: Review}} StoredDraft */

export {};
