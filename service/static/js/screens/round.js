// One round: its photos arrive, it is reviewed, and it is saved.

import { call, get, poll } from "../api.js";
import { Courier } from "../capture/courier.js";
import { addressOf, restored } from "../capture/outbox.js";
import { blitzPhotoButtons, cameraPanel, progressPanel } from "../capture/panels.js";
import { acceptDropAndPaste, takePhoto } from "../capture/sources.js";
import { h } from "../dom.js";
import { gameLink, moveOn } from "../navigation.js";
import { dressed } from "../parts/badges.js";
import { once, titleBar } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { agreementPanel } from "../review/agreement.js";
import { albumPanel } from "../review/album.js";
import { awaitsBacks } from "../review/counts.js";
import { Draft } from "../review/draft.js";
import { pilesPanel } from "../review/piles.js";
import { questionPanel } from "../review/questions.js";
import { nextStepText, obstacle, save } from "../review/saving.js";
import { scoresPanel } from "../review/scores.js";
import { t } from "../words.js";
import { removeRound } from "./sheet.js";

export async function roundScreen(signal, gameId, roundId = null) {
  const path = `/internal/games/${gameId}`;
  const draft = await Draft.open(gameId, roundId);
  let [game] = await Promise.all([get(path), restored]);
  const saved = game.rounds.find((round) => round.id === roundId);
  const number = saved?.number ?? game.rounds.length + 1;
  const courier = new Courier(draft, addressOf(game, roundId), signal);
  const seated = () =>
    dressed(game.players)
      .filter((player) => player.id in draft.review.seats)
      .map(({ id, name, label, ink, onInk }) => ({ id, name, label, ink, onInk, deck: draft.review.seats[id] }));
  const leave = () => signal.aborted || moveOn(gameLink(game));

  const saveRound = once(async () => {
    const missing = obstacle(draft.review, seated());
    if (courier.waiting.length) return notify(t("save.wait"));
    if (missing) return pointAt(missing);
    if (!(await save(draft, seated()))) return document.querySelector(".question:not([hidden])")?.focus();
    notify(t("round.saved", { n: number }));
    return leave();
  });

  const discard = once(async () => {
    const words = saved ? "round.revert" : "round.discard";
    if (!(await confirmed(t(`${words}-ask`), [], t(words), { danger: true }))) return;
    await draft.finish((revision) => call("DELETE", `${draft.path}?revision=${revision}`));
    courier.giveUp();
    leave();
  });

  const remove = once(async () => {
    if (!(await confirmed(t("round.delete-ask", { n: number }), [], t("round.delete"), { danger: true }))) return;
    await draft.finish(() => removeRound(game, saved));
    leave();
  });

  function takeBack() {
    const run = draft.undo();
    // By now the cards may be gone, so one tap too many must not cost their photo.
    if (run) notify(t("round.photo-undone"), { action: { label: t("sheet.restore"), run } });
  }

  const undo = h("button.button.small", { onclick: takeBack }, icon("undo"), t("undo"));
  const nextStep = h("p");
  const saveButton = h("button.button.primary.large", { onclick: saveRound }, icon("check"), t("save"));
  const backsButton = h(
    "button.button.primary.large.wide",
    { onclick: () => takePhoto((files) => courier.send(files)) },
    icon("camera"),
    t("round.start"),
  );
  const panels = {
    progress: progressPanel(draft, courier),
    questions: questionPanel(draft),
    album: albumPanel(draft),
    piles: pilesPanel(draft),
    agreement: agreementPanel(draft, roundId),
    camera: cameraPanel(draft, courier, game.sample, !saved),
    scores: scoresPanel(draft, blitzPhotoButtons(courier)),
  };

  function update() {
    const players = seated();
    for (const panel of Object.values(panels)) panel.update(players);
    undo.disabled = !draft.canUndo;
    nextStep.textContent = courier.waiting.length ? t("save.wait") : nextStepText(draft.review, players);
    backsButton.hidden = !awaitsBacks(draft.review) || courier.waiting.length > 0;
    nextStep.hidden = saveButton.hidden = !backsButton.hidden;
  }

  draft.addEventListener("change", update, { signal });
  courier.addEventListener("change", update, { signal });
  draft.addEventListener("clash", () => notify(t("round.clash"), { trouble: true }), { signal });
  draft.addEventListener(
    "closed",
    () => {
      notify(t(draft.unsent || courier.waiting.length ? "round.closed-unsent" : "error.review-closed"), {
        trouble: true,
      });
      courier.giveUp();
      leave();
    },
    { signal },
  );
  acceptDropAndPaste(signal, (files) => courier.send(files));
  poll(signal, async () => {
    await draft.sync();
    // Someone may have joined or been renamed. The draft's own trouble is shown already.
    if (!draft.trouble) game = await get(path).catch(() => game);
    if (!signal.aborted) update();
  });
  draft.sync();
  courier.run();

  return h(
    "div.round-screen",
    titleBar(t("round.title", { n: number }), gameLink(game), t("nav.sheet"), undo),
    panels.progress.element,
    h(
      "div.columns",
      panels.questions.element,
      h(
        "div.column.seen",
        [panels.album, panels.piles, panels.agreement, panels.camera].map((panel) => panel.element),
      ),
      h(
        "div.column.counted",
        panels.scores.element,
        h(
          "div.quiet-actions",
          h("button.link", { onclick: discard }, t(saved ? "round.revert" : "round.discard")),
          saved && h("button.link.warn", { onclick: remove }, t("round.delete")),
        ),
      ),
    ),
    h("div.action-bar", h("div", nextStep, saveButton, backsButton)),
  );
}

function pointAt({ text, selector }) {
  const control = document.querySelector(selector);
  control.scrollIntoView({ block: "center" });
  control.focus({ preventScroll: true });
  notify(text);
}
