// Whichever screen is shown, its game's camera is heard: a round that it has saved, or one that needs a look.

import { Refusal } from "../api.js";
import { boardLink, cameraLink, gameLink, go, roundLink } from "../navigation.js";
import { notify } from "../parts/notices.js";
import { removeRound } from "../sheet/removed.js";
import { computed, signal } from "../vendor/preact.js";
import { t } from "../words.js";
import { capture } from "./capture.js";
import { filmedGame } from "./filmed.js";
import { tappedLeft } from "./leftovers.js";

/** @import { Round } from "../types.js" */
/** @import { Filmed } from "./filmed.js" */

export const address = signal(location.hash);
export const isOnVideoScreen = computed(() => /\/(camera|recording)$/.test(address.value));
/** The game on the screen, or else the one that this device films. */
export const watched = signal(/** @type {Filmed | null} */ (null));

export function watchTheCamera() {
  let visit = new AbortController();
  let followed = "";

  function arrive() {
    address.value = location.hash;
    // A camera that couldn't be had isn't tried again behind other screens.
    if (capture.camera.fault.value && !watched.value?.scene && !isOnVideoScreen.value) capture.release();
    const gameId = location.hash.match(/^#\/game\/(\w+)/)?.[1] ?? capture.gameId.value ?? "";
    // The scoreboard shows all of this in its own way.
    const wanted = location.hash === boardLink({ id: gameId }) ? "" : gameId;
    if (wanted === followed) return;
    visit.abort();
    [visit, followed, watched.value] = [new AbortController(), wanted, null];
    const { signal: own } = visit;
    if (!wanted) return;
    // A game that can't be had is the screen's to explain. The next screen tries again.
    filmedGame(own, wanted, newsReader()).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (!own.aborted) followed = "";
    });
  }

  addEventListener("hashchange", arrive);
  capture.resume();
  tappedLeft.sendUntilDone();
  arrive();
}

/** @returns {(fresh: Filmed) => void} */
function newsReader() {
  /** @type {string | null | undefined} */
  let lastSaved;
  return (fresh) => {
    const [before, { game, scene, question }] = [watched.value, fresh];
    watched.value = fresh;
    if (!before) lastSaved = scene?.saved;
    const saved = scene?.saved !== lastSaved && game.rounds.find((round) => round.id === scene?.saved);
    if (saved) {
      lastSaved = saved.id;
      offerUndo(game, saved);
    }
    // Nobody is pulled away from anything but the sheet and the camera's own screen.
    const isIdle = location.hash === gameLink(game) || location.hash === cameraLink(game);
    if (before && question && question.draft !== before.question?.draft && isIdle) go(roundLink(game));
  };
}

/** @param {Filmed["game"]} game @param {Round} saved */
function offerUndo(game, saved) {
  // An answer may have changed the round since.
  const run = () => removeRound(game, watched.value?.game.rounds.find(({ id }) => id === saved.id) ?? saved);
  const key = saved.scores.some((score) => score.provisional) ? "provisional.saved" : "video.saved";
  notify(t(key, { n: saved.number }), { action: { label: t("undo"), run } });
}
