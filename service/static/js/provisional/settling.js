// Settling a provisional score at any later time, from the sheet.

import { h } from "../html.js";
import { openDialog } from "../parts/dialogs.js";
import { AnswerKeys, questionWords, send } from "./question.js";

/**
 * Asks about each in turn, until one is closed unanswered.
 * @param {import("../types.js").Game} game @param {import("../types.js").Provisional[]} asks
 */
export async function settle(game, asks) {
  for (const ask of asks) {
    const answer = await openDialog(questionWords(game, ask), (close) =>
      h(AnswerKeys, { game, ask, wayOut: "stands", choose: close }),
    );
    if (answer === undefined) return;
    await send(game, [ask], answer);
  }
}
