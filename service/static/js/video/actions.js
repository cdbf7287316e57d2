// What the players can tell the camera, from any device.

import { call } from "../api.js";
import { cameraLink, gameLink, previousAddress } from "../navigation.js";
import { confirmed } from "../parts/dialogs.js";
import { t } from "../words.js";
import { capture } from "./capture.js";
import { videoPath } from "./filmed.js";
import { tappedLeft } from "./leftovers.js";

/** @import { Filmed, Scene } from "./filmed.js" */

/**
 * The round on the screen goes with it, so that a tap for one that has ended meanwhile does nothing.
 * @param {Filmed} filmed @param {string} action
 */
export async function act({ game, scene }, action, details = {}) {
  await tappedLeft.send();
  if (capture.films(game)) await capture.flush();
  await call("POST", `${videoPath(game.id)}/actions`, { action, film: scene?.film, round: scene?.round, ...details });
}

/**
 * Asks first if that ends a round. Resolves to whether the camera was stopped.
 * @param {{game: {id: string}, scene: Scene | null}} filmed
 */
export async function stopFilming({ game, scene }) {
  const ask = () => confirmed(t("video.stop-ask"), [t("video.stop-hint")], t("video.stop"), { no: t("video.go-on") });
  if (scene?.under_way && !(await ask())) return false;
  if (capture.films(game)) {
    await capture.flush();
    capture.release();
  }
  await call("DELETE", videoPath(game.id));
  return true;
}

/**
 * Where to go after a review: the camera's screen if this device films and came from there, and else the sheet.
 * @param {{id: string}} game
 */
export function wayBack(game) {
  const camera = capture.running && cameraLink(game);
  return camera === previousAddress() ? camera : gameLink(game);
}
