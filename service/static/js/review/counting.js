// The offer to count by hand, and its dialog.

import { h } from "../html.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { useEffect, useRef } from "../vendor/preact.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { limitsOf } from "./cells.js";
import { setNumber } from "./edits.js";

/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { OpenRound } from "./round.js" */

/** @param {OpenRound} round @param {import("./recount.js").Recount} recount @param {string} look @param {() => void} [done] */
export function countButton(round, { part, players: ids }, look, done) {
  const players = round.players.filter(({ id }) => ids.includes(id));
  const count = once(async () => {
    const counts = await askForCounts(round, part, players);
    if (!counts) return;
    round.draft.edit((review) => {
      for (const [player, cards] of counts) setNumber(review, part, player, Number(cards));
    });
    done?.();
  });
  return answer(t("count.offer", { n: players.length, name: players[0].name }), count, look);
}

/**
 * The fields start empty, since the camera's number would be taken for the answer.
 * @type {(round: OpenRound, part: import("./types.js").Counted, players: BadgedPlayer[]) => Promise<FormData | undefined>}
 */
function askForCounts({ sheet }, part, players) {
  /** @param {BadgedPlayer} player */
  const line = (player) => {
    const [min, max] = limitsOf(sheet.evidence, { player: player.id, part });
    const field = h("input", { name: player.id, type: "number", inputmode: "numeric", min, max, required: true });
    return h("label.stepper", badge(player), h("span.name", player.name), field);
  };
  return openDialog(t("count.title"), (close) => {
    const form = useRef(/** @type {HTMLFormElement | null} */ (null));
    useEffect(() => form.current?.querySelector("input")?.focus(), []);
    return h(
      "form.stack",
      {
        ref: form,
        onSubmit: (event) => {
          event.preventDefault();
          close(new FormData(event.currentTarget));
        },
      },
      h("p", t(`count.${part}`)),
      players.map(line),
      h("button.button.primary", { type: "submit" }, t("card.confirm")),
    );
  });
}
