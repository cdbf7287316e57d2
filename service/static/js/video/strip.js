// At the top of a game's screens on every device: the round being filmed, and what the camera saves or asks.

import { Refusal } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { boardLink, cameraLink, gameLink, go, recordingLink, roundLink } from "../navigation.js";
import { badge, withBadges } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { removeRound } from "../sheet/removed.js";
import { errorText, t } from "../words.js";
import { stopFilming } from "./actions.js";
import { capture } from "./capture.js";
import { filmedGame, questionText } from "./filmed.js";
import { tappedLeft } from "./leftovers.js";
import { troubleText } from "./sight.js";

const gameShown = () => location.hash.match(/^#\/game\/(\w+)/)?.[1];
const onVideoScreen = () => /\/(camera|recording)$/.test(location.hash);

export function watchStrip() {
  const [link, asking] = [h("a"), h("a.asking")];
  const onclick = once(() => filmed && stopFilming(filmed));
  const stop = h("button.round", { "aria-label": t("video.stop"), onclick }, icon("close"));
  const live = h("div", link, stop);
  const element = h("aside.strip", { hidden: true, "aria-label": t("video.strip") }, live, asking);
  const [drawLive, drawAsking] = [link, asking].map(whenChanged);
  /** @type {import("./filmed.js").Filmed | null} */
  let filmed = null;
  let visit = new AbortController();
  let [followed, lastSaved] = ["", ""];

  function update() {
    element.hidden = !filmed || onVideoScreen();
    if (!filmed || element.hidden) return;
    const { game, scene, question } = filmed;
    const isOwn = capture.gameId === game.id;
    const isRecording = scene?.recording && !scene.recording.done;
    const trouble = isOwn
      ? troubleText(scene)
      : scene?.under_way && !scene.filming && !isRecording && t("video.paused");
    const counts = scene?.under_way && !trouble ? scene.counts : {};
    const players = withBadges(game.players).filter((player) => player.id in counts);
    const screen = scene?.recording ? recordingLink(game) : cameraLink(game);
    const isFilmed = isOwn || isRecording || scene?.under_way || scene?.filming;
    live.hidden = !isFilmed || Boolean(game.winner);
    asking.hidden = !scene?.seat && (!question || location.hash === roundLink(game));
    element.hidden = live.hidden && asking.hidden;
    stop.hidden = Boolean(isRecording);
    element.classList.toggle("trouble", Boolean(trouble));
    link.href = screen;
    asking.href = scene?.seat ? screen : roundLink(game);
    drawLive([counts, trouble, players, isRecording], () => [
      icon(trouble ? "warning" : "eye"),
      h(players.length ? "span.unseen" : "span", trouble || t(isRecording ? "recording.following" : "video.strip")),
      players.map((player) => h("span.chip", badge(player), h("span.unseen", player.name), counts[player.id])),
    ]);
    const words = !asking.hidden && questionText(filmed);
    drawAsking(words, () => [icon("help"), h("span", words), icon("next")]);
  }

  /** @param {import("./filmed.js").Filmed} fresh */
  function learn(fresh) {
    const [before, { game, scene, question }] = [filmed, fresh];
    filmed = fresh;
    update();
    if (!before) lastSaved = scene?.saved;
    const saved = scene?.saved !== lastSaved && game.rounds.find((round) => round.id === scene?.saved);
    if (saved) lastSaved = saved.id;
    if (!before) return;
    if (saved) {
      // An answer may have changed the round since.
      const run = () => removeRound(game, filmed?.game.rounds.find(({ id }) => id === saved.id) ?? saved);
      const action = { label: t("undo"), run };
      notify(
        t(saved.scores.some((score) => score.provisional) ? "provisional.saved" : "video.saved", { n: saved.number }),
        { action },
      );
    }
    // Nobody is pulled away from anything but the sheet and the camera's own screen.
    const isIdle = location.hash === gameLink(game) || location.hash === cameraLink(game);
    if (question && question.draft !== before.question?.draft && isIdle) go(roundLink(game));
  }

  function arrive() {
    // A camera that couldn't be had isn't tried again behind other screens.
    if (capture.camera.fault && !filmed?.scene && !onVideoScreen()) capture.release();
    const gameId = gameShown() ?? capture.gameId ?? "";
    // The scoreboard shows all of this in its own way.
    const wanted = location.hash === boardLink({ id: gameId }) ? "" : gameId;
    if (wanted !== followed) follow(wanted);
    update();
  }

  function follow(gameId) {
    visit.abort();
    visit = new AbortController();
    [followed, filmed] = [gameId, null];
    const { signal } = visit;
    // A game that can't be had is the screen's to explain. The next screen tries again.
    const giveUp = (error) => {
      if (!(error instanceof Refusal)) throw error;
      if (!signal.aborted) followed = "";
    };
    if (gameId) filmedGame(signal, gameId, learn).catch(giveUp);
  }

  capture.addEventListener("change", update);
  capture.addEventListener("ended", (event) => {
    const { detail } = /** @type {CustomEvent<Refusal>} */ (event);
    if (detail.code !== "game-over") notify(errorText(detail));
  });
  addEventListener("hashchange", arrive);
  capture.resume();
  tappedLeft.sendUntilDone();
  arrive();
  return element;
}
