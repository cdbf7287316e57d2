// One round: its photos arrive, it is reviewed, and it is saved. The scores come first, then the question, then the rest.

import { drop } from "../capture/outbox.js";
import { blitzPhotoPanel, cameraPanel, progressPanel } from "../capture/panels.js";
import { acceptDropAndPaste } from "../capture/sources.js";
import { h } from "../html.js";
import { gameLink, moveOn } from "../navigation.js";
import { once, titleBar } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { rangeNotes } from "../provisional/notes.js";
import { agreementPanel } from "../review/agreement.js";
import { Album, leadingPhoto } from "../review/album.js";
import { checkPlayers } from "../review/lineup.js";
import { uploads } from "../review/pending.js";
import { matchesPiles, pilesPanel, totalCheck } from "../review/piles.js";
import { Questions } from "../review/questions.js";
import { OpenRound } from "../review/round.js";
import { SaveBar } from "../review/saving.js";
import { Scores } from "../review/scores.js";
import { undoLast } from "../review/undo.js";
import { removeRound } from "../sheet/removed.js";
import { signal, useLayoutEffect, useState } from "../vendor/preact.js";
import { wayBack } from "../video/actions.js";
import { filmPanel } from "../video/replay.js";
import { t } from "../words.js";

/** @import { Picked } from "../review/album.js" */

/** @type {import("../navigation.js").Screen} */
export async function roundScreen(visit, gameId, roundId) {
  const round = await OpenRound.open(visit, gameId, roundId ?? null);
  const { draft, saved } = round;
  const discarding = saved ? "round.revert" : "round.discard";
  const picked = signal(/** @type {Picked | null} */ (null));
  acceptDropAndPaste(visit, (files) => round.send(files));

  /** @param {string} words @param {() => Promise<unknown>} [request] */
  const end = (words, request) =>
    once(async () => {
      if (!(await confirmed(t(`${words}-ask`, { n: round.number }), [], t(words), { danger: true }))) return;
      round.waiting.forEach(drop);
      await draft.discard(request);
    });

  function leave() {
    if (!draft.outcome || visit.aborted) return;
    if (draft.outcome.round) notify(t("round.saved", { n: draft.outcome.number }));
    else if (!draft.outcome.discardedHere) notify(t("round.discarded"));
    moveOn(wayBack(round.game));
  }

  async function takeBack() {
    const undoing = () => undoLast(draft);
    const run = await (draft.history.at(-1)?.revert ? round.work(t("round.undoing"), undoing) : undoing());
    // By now the cards may be gone, so one tap too many must not cost their photo.
    if (run) notify(t("round.photo-undone"), { action: { label: t("round.put-back"), run } });
  }

  /** @param {string} photo */
  function markByHand(photo) {
    picked.value = { photo, lead: leadingPhoto(round), byHand: true };
  }

  return () => {
    const [checksFurther, checkFurther] = useState(false);
    const isComplete =
      !checksFurther && matchesPiles(round.sheet) && round.sheet.rows.every(({ points }) => points !== null);
    // What is under way is the last thing done, and can't be taken back before it is over.
    const isUnderWay = Boolean(round.working) || (round.waiting.length > 0 && !uploads.trouble.value);
    useLayoutEffect(leave, [draft.outcome]);
    useLayoutEffect(() => {
      if (checksFurther) /** @type {HTMLElement | null} */ (document.querySelector(".camera button"))?.focus();
    }, [checksFurther]);

    return h(
      "div.round-screen",
      titleBar(
        t("round.title", { n: round.number }),
        gameLink(round.game),
        t("nav.sheet"),
        h(
          "button.button.small",
          { disabled: !draft.canUndo || isUnderWay, onClick: takeBack },
          icon("undo"),
          t("undo"),
        ),
      ),
      progressPanel(round),
      h(
        "div.columns",
        h(Scores, { round }, totalCheck(round), rangeNotes(round)),
        h(Questions, { round, markByHand }),
        h(
          "div.column.seen",
          { inert: Boolean(round.working) },
          filmPanel(round),
          h(Album, { round, picked }),
          pilesPanel(round),
          agreementPanel(round),
          !isComplete && [cameraPanel(round), blitzPhotoPanel(round)],
          h(
            "div.quiet-actions",
            isComplete && h("button.link", { onClick: () => checkFurther(true) }, t("round.further")),
            h("button.link", { onClick: once(() => checkPlayers(round)) }, t("lineup.open")),
            h("button.link", { onClick: end(discarding) }, t(discarding)),
            saved &&
              h(
                "button.link.warn",
                { onClick: end("round.delete", () => removeRound(round.game, round.saved ?? saved)) },
                t("round.delete"),
              ),
          ),
        ),
      ),
      h(SaveBar, { round }),
    );
  };
}
