// A film that was uploaded, while it is sent and followed.

import { h } from "../html.js";
import { gameLink } from "../navigation.js";
import { titleBar } from "../parts/controls.js";
import { liveFilmed } from "../video/filmed.js";
import { recordingPanel } from "../video/recording.js";
import { ownerless, Whose } from "../video/whose.js";
import { t } from "../words.js";

/** @type {import("../navigation.js").Screen} */
export async function recordingScreen(visit, gameId) {
  const filmed = await liveFilmed(visit, gameId);
  return () => {
    const asked = ownerless(filmed.value);
    return h(
      "div.narrow",
      titleBar(t("recording.title"), gameLink({ id: gameId }), t("nav.sheet")),
      h("div.column", asked && h(Whose, { filmed: filmed.value, asked }), recordingPanel(filmed.value)),
    );
  };
}
