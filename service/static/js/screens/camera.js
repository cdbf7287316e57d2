// The camera's screen: the scoreboard, with the picture and whatever the players are asked beside it.

import { h, island, whenChanged } from "../dom.js";
import { h as html } from "../html.js";
import { withBadges } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { Question } from "../provisional/question.js";
import { Sliding } from "../provisional/sliding.js";
import { Scoreboard } from "../scoreboard/board.js";
import { useLayoutEffect } from "../vendor/preact.js";
import { hasLiveCamera } from "../video/camera.js";
import { capture, isOthers } from "../video/capture.js";
import { liveFilmed } from "../video/filmed.js";
import { leftoverKeys, tappedLeft } from "../video/leftovers.js";
import { showCameraMenu } from "../video/menu.js";
import { sightPart } from "../video/sight.js";
import { stage } from "../video/stage.js";
import { mainControl } from "../video/steps.js";
import { whosePart } from "../video/whose.js";
import { t } from "../words.js";

/** The lag changes with no news from the service. */
const REDRAWN_EVERY_MS = 1000;

/** @type {import("../navigation.js").Screen} */
export async function cameraScreen(signal, gameId) {
  /** @type {import("../video/filmed.js").Filmed} */
  let filmed;
  const [picture, sight, whose] = [stage(signal, gameId), sightPart(), whosePart()];
  const [byName, sliding] = [Question, Sliding].map((part) => island((filmed) => html(part, { filmed, speaks: true })));
  const keys = leftoverKeys((player, cards) => tappedLeft.add(gameId, filmed.scene, player, cards));
  const button = h("div.main-control");
  const drawButton = whenChanged(button);
  const view = h("div.view", picture.element, sight.element);
  const side = h("div.camera-side", view, whose.element, byName.element, sliding.element, keys.element, button);
  const menu = h("button", { "aria-label": t("video.menu"), onclick: () => showCameraMenu(filmed) }, icon("more"));

  function update() {
    if (signal.aborted || !filmed) return;
    const { game, scene } = filmed;
    const players = withBadges(game.players).filter((player) => player.status === "playing");
    side.hidden = Boolean(game.winner);
    picture.update(players, scene);
    sight.update(filmed, players);
    whose.update(filmed, players);
    byName.update(filmed);
    sliding.update(filmed);
    // One thing is asked at a time, so that eight players still fit on a phone.
    const isAsking = !(whose.element.hidden && byName.element.hidden);
    // A deck can wait, but the cards that a doubt is about are soon shuffled.
    if (scene?.design && !scene.seat && !byName.element.hidden) whose.element.hidden = true;
    if (!whose.element.hidden) byName.element.hidden = true;
    keys.update(isAsking ? [] : players.filter(({ id }) => scene?.unseen.includes(id)), scene);
    side.classList.toggle("asking", isAsking || !keys.element.hidden);
    const control = mainControl(filmed);
    // It stays in the page while the counts change, so it looks up what it does when it is tapped.
    const onclick = once(() => mainControl(filmed)?.run());
    drawButton(
      control?.key ?? null,
      () => control && h(`button.button.large${control.look}`, { "data-key": control.key, onclick }, t(control.key)),
    );
  }

  /** @param {import("../video/filmed.js").Filmed} fresh */
  function show(fresh) {
    const isFirst = !filmed;
    filmed = fresh;
    if (isFirst && !fresh.game.winner && !isOthers(fresh.scene) && hasLiveCamera()) capture.start(gameId);
    update();
  }

  const live = await liveFilmed(signal, gameId);
  for (const source of [capture, tappedLeft]) source.addEventListener("change", update, { signal });
  const timer = setInterval(update, REDRAWN_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return function Camera() {
    const fresh = live.value;
    useLayoutEffect(() => show(fresh), [fresh]);
    return html(Scoreboard, { filmed: fresh, side, menu, class: "camera-screen" });
  };
}
