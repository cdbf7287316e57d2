// A game's rules in a few words.

import { PRINTED_PLAYER, PRINTED_RULES } from "../game.js";
import { t } from "../words.js";

/** @param {{preset: string, target: number, rules: import("../types.js").Rules}} game */
export function gameTitle({ preset, target, rules }) {
  const game = t(`preset.${preset}`);
  return rules.rounds ? t("sheet.title-rounds", { game, n: rules.rounds }) : t("sheet.title", { game, target });
}

/**
 * Whatever differs from the printed rules, but for the game's length.
 * @param {import("../types.js").Rules} rules
 * @param {{head_start: number, blitz_pile: number, team: unknown, never_negative: boolean}[]} players
 * @returns {string[]}
 */
export function houseRules(rules, players) {
  /** @param {keyof typeof PRINTED_PLAYER} field */
  const differs = (field) => players.some((player) => player[field] !== PRINTED_PLAYER[field]);
  return [
    rules.blitz_bonus > 0 && t("rules.bonus-is", { n: rules.blitz_bonus }),
    rules.left_penalty !== PRINTED_RULES.left_penalty &&
      t(rules.left_penalty ? "rules.penalty-is" : "rules.no-penalty", { n: rules.left_penalty }),
    rules.winner_extra && t("rules.winner-extra-is"),
    differs("team") && t("rules.teams"),
    differs("head_start") && t("rules.head-starts"),
    differs("blitz_pile") && t("rules.own-piles"),
    differs("never_negative") && t("rules.never-negative"),
  ].filter((words) => words !== false);
}
