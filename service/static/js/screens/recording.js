// A film that was uploaded, while it is sent and followed.

import { h } from "../dom.js";
import { gameLink } from "../navigation.js";
import { withBadges } from "../parts/badges.js";
import { titleBar } from "../parts/controls.js";
import { filmedGame } from "../video/filmed.js";
import { recordingPanel } from "../video/recording.js";
import { upload } from "../video/upload.js";
import { whosePart } from "../video/whose.js";
import { t } from "../words.js";

/** @type {import("../navigation.js").Screen} */
export async function recordingScreen(signal, gameId) {
  const [panel, whose] = [recordingPanel(gameId), whosePart()];
  /** @type {import("../video/filmed.js").Filmed} */
  let filmed;

  function update() {
    panel.update(filmed);
    whose.update(filmed, withBadges(filmed.game.players));
  }

  await filmedGame(signal, gameId, (fresh) => {
    filmed = fresh;
    update();
  });
  upload.addEventListener("change", update, { signal });
  const title = titleBar(t("recording.title"), gameLink({ id: gameId }), t("nav.sheet"));
  return h("div.narrow", title, h("div.column", whose.element, panel.element));
}
