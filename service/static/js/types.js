// The service's answers, as the type checker sees them. Nothing imports this at run time.

/** @typedef {[least: number, most: number]} Range */
/** @typedef {"playing" | "sitting-out" | "left"} Status */
/** @typedef {{blitz_bonus: number, left_penalty: number, rounds: number | null, winner_extra: boolean}} Rules */

/**
 * @typedef {object} Player
 * @property {string} id
 * @property {string} name
 * @property {string | null} deck
 * @property {Status} status
 * @property {number} total With the head start.
 * @property {Range | null} total_range While a number of theirs is provisional.
 * @property {number} head_start
 * @property {number} blitz_pile
 * @property {number} next_blitz_pile With any cards for rounds won.
 * @property {string | null} team
 * @property {boolean} never_negative
 */

/**
 * @typedef {object} Score
 * @property {string} name
 * @property {string | null} deck
 * @property {number} centre
 * @property {number} blitz_left
 * @property {number} points Under the game's rules.
 * @property {boolean} points_only Whether the points were typed directly, so that the two counts mean nothing.
 * @property {number | null} blitz_pile As it was dealt. Null in a round that an earlier release stored.
 * @property {boolean} provisional
 * @property {{centre: Range, blitz_left: Range, points: Range} | null} ranges While it is provisional.
 */

/**
 * @typedef {object} Provisional One number that nobody has settled.
 * @property {string} round
 * @property {number} number The round's.
 * @property {string} player Their id.
 * @property {"centre" | "blitz_left"} part
 * @property {number} cards As the sheet has it.
 * @property {number} least
 * @property {number} most
 * @property {number[]} likely The two answers that the doubt is between, if it is between two.
 * @property {"unasked" | "asked" | "too-late"} status
 * @property {boolean} decides Whether it could change who wins an undecided game.
 * @property {{film: string | null, round: number}} [scene] If its round is still on the table, and not on the sheet.
 */

/**
 * @typedef {object} Round
 * @property {string} id
 * @property {number} number
 * @property {string} saved_at
 * @property {number} revision
 * @property {number} photos
 * @property {Score[]} scores
 */

/** @typedef {{name: string, players: string[], total: number, total_range: Range | null}} Team */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} started_at
 * @property {string} preset
 * @property {number} target
 * @property {Rules} rules
 * @property {boolean} sample
 * @property {number} revision
 * @property {Player[]} players
 * @property {Team[]} teams Empty without teams.
 * @property {Round[]} rounds
 * @property {string | null} winner A player's name, or a team's.
 * @property {boolean} undecided Whether the totals end the game or tie it, but provisional ones could change that.
 * @property {Provisional[]} provisional The latest round's first.
 * @property {(string | null)[]} unsaved Rounds with changes that aren't saved; null is the next round.
 * @property {Round[]} removed Each with the number that it had.
 * @property {boolean} tied Whether only a tie at the top keeps it from ending.
 * @property {{round: number, winner: string} | null} earlier_win Where a correction has ended it before its last round.
 */

/**
 * @typedef {object} Regular
 * @property {string} name
 * @property {string | null} deck
 * @property {number} games
 * @property {string[]} spellings
 * @property {number} blitz_pile As in their last game.
 * @property {boolean} never_negative
 */

/**
 * @typedef {object} PlayerRecord
 * @property {string} name
 * @property {number} games
 * @property {number} finished
 * @property {number} wins
 * @property {number} rounds
 * @property {number} blitzes
 * @property {number} best_round
 * @property {number} mean_round
 * @property {number[]} trend
 * @property {{name: string, ahead: number, behind: number}[]} head_to_head
 * @property {number | null} cards_per_minute
 * @property {number | null} longest_run
 */

/**
 * @typedef {object} Decks
 * @property {Record<string, string[]>} packs
 * @property {string[]} taught
 * @property {Record<string, string>} holders The last player of each deck, also of those that have been removed.
 */

/** @typedef {{kept_aside: string | null, presets: {name: string, target: number}[]}} About */
/** @typedef {{checked: number, right: number, is_lost: boolean}} Trust */

export {};
