// One round: its photos arrive, it is reviewed, and it is saved. The scores come first, then the question, then the rest.

import { drop } from "../capture/outbox.js";
import { blitzPhotoPanel, cameraPanel, progressPanel } from "../capture/panels.js";
import { acceptDropAndPaste } from "../capture/sources.js";
import { h } from "../dom.js";
import { gameLink, moveOn } from "../navigation.js";
import { once, titleBar } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { rangeNotes } from "../provisional/notes.js";
import { agreementPanel } from "../review/agreement.js";
import { albumPanel } from "../review/album.js";
import { checkPlayers } from "../review/lineup.js";
import { uploads } from "../review/pending.js";
import { matchesPiles, pilesPanel, totalCheck } from "../review/piles.js";
import { questionPanel } from "../review/questions.js";
import { OpenRound } from "../review/round.js";
import { saveBar } from "../review/saving.js";
import { scoresPanel } from "../review/scores.js";
import { undoLast } from "../review/undo.js";
import { removeRound } from "../sheet/removed.js";
import { wayBack } from "../video/actions.js";
import { filmPanel } from "../video/replay.js";
import { t } from "../words.js";

/** @type {import("../navigation.js").Screen} */
export async function roundScreen(signal, gameId, roundId) {
  const round = await OpenRound.open(signal, gameId, roundId ?? null);
  const { draft, saved } = round;
  const discarding = saved ? "round.revert" : "round.discard";

  /** @param {string} words @param {() => Promise<any>} [request] */
  const end = (words, request) =>
    once(async () => {
      if (!(await confirmed(t(`${words}-ask`, { n: round.number }), [], t(words), { danger: true }))) return;
      round.waiting.forEach(drop);
      await draft.discard(request);
    });

  function leave() {
    if (draft.outcome?.round) notify(t("round.saved", { n: draft.outcome.number }));
    else if (!draft.outcome?.discardedHere) notify(t("round.discarded"));
    moveOn(wayBack(round.game));
  }

  async function takeBack() {
    const undoing = () => undoLast(draft);
    const run = await (draft.history.at(-1)?.revert ? round.work(t("round.undoing"), undoing) : undoing());
    // By now the cards may be gone, so one tap too many must not cost their photo.
    if (run) notify(t("round.photo-undone"), { action: { label: t("round.put-back"), run } });
  }

  const title = h("span");
  const undo = h("button.button.small", { onclick: takeBack }, icon("undo"), t("undo"));
  const [check, album] = [totalCheck(round), albumPanel(round)];
  const [film, notes] = [filmPanel(signal, draft), rangeNotes(round)];
  const scores = scoresPanel(round, null, check.element, notes.element);
  const panels = {
    progress: progressPanel(round),
    questions: questionPanel(round, album.markByHand),
    film,
    piles: pilesPanel(round),
    agreement: agreementPanel(round),
    camera: cameraPanel(round),
    blitzPhoto: blitzPhotoPanel(round),
    bar: saveBar(round, scores.moveTo),
  };
  let checksFurther = false;
  const checkFurther = () => {
    checksFurther = true;
    update();
    panels.camera.element.querySelector("button")?.focus();
  };
  const seen = h(
    "div.column.seen",
    [panels.film, album, panels.piles, panels.agreement, panels.camera, panels.blitzPhoto].map(
      (panel) => panel.element,
    ),
    h(
      "div.quiet-actions",
      h("button.link.further", { onclick: checkFurther }, t("round.further")),
      h("button.link", { onclick: once(() => checkPlayers(round)) }, t("lineup.open")),
      h("button.link", { onclick: end(discarding) }, t(discarding)),
      saved &&
        h(
          "button.link.warn",
          { onclick: end("round.delete", () => removeRound(round.game, round.saved ?? saved)) },
          t("round.delete"),
        ),
    ),
  );

  function update() {
    title.textContent = t("round.title", { n: round.number });
    // What is under way is the last thing done, and can't be taken back before it is over.
    undo.disabled = !draft.canUndo || Boolean(round.working) || (round.waiting.length > 0 && !uploads.trouble);
    const isComplete = matchesPiles(round.sheet) && round.sheet.rows.every(({ points }) => points !== null);
    seen.classList.toggle("complete", isComplete && !checksFurther);
    seen.inert = panels.bar.element.inert = Boolean(round.working);
    for (const panel of [check, album, notes, scores, ...Object.values(panels)]) panel.update(round.players);
  }

  round.addEventListener("change", update, { signal });
  draft.addEventListener("closed", leave, { signal });
  acceptDropAndPaste(signal, (files) => round.send(files));
  update();

  return h(
    "div.round-screen",
    titleBar(title, gameLink(round.game), t("nav.sheet"), undo),
    panels.progress.element,
    h("div.columns", scores.element, panels.questions.element, seen),
    panels.bar.element,
  );
}
