// A recorded video: it is uploaded, the service follows it, and its rounds wait in the review.

import { call } from "../api.js";
import { addressOf, post } from "../capture/outbox.js";
import { chooseFiles } from "../capture/sources.js";
import { h } from "../html.js";
import { go, recordingLink, roundLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { errorText, t } from "../words.js";
import { stopFilming } from "./actions.js";
import { videoPath } from "./filmed.js";
import { upload } from "./upload.js";

/** @import { Filmed } from "./filmed.js" */

/** As `Limits.recording_bytes`. */
const LARGEST_GB = 8;
const VIDEO_NAME = /\.(mp4|m4v|mov|mkv|webm|avi|3gp|mts)$/i;

/**
 * If one of `files` is a video, it is sent to be followed, and the answer is true.
 * @param {{id: string}} game @param {File[]} files
 */
export function offerRecording(game, files) {
  const video = files.find((file) => file.type.startsWith("video/") || VIDEO_NAME.test(file.name));
  if (!video) return false;
  if (!upload.isSending) upload.send(game.id, video);
  go(recordingLink(game));
  return true;
}

/** Photos or a film, of the game's next round. @param {Filmed["game"]} game @param {File[]} files */
export function sendFiles(game, files) {
  if (offerRecording(game, files)) return;
  post(addressOf(game), files);
  go(roundLink(game));
}

/** @param {Filmed} filmed */
export const recordingPanel = (filmed) =>
  h("section.panel.recording", h("div.stack", { role: "status" }, stepOf(filmed)));

/** @param {Filmed} filmed */
function stepOf(filmed) {
  const { game, scene } = filmed;
  const { step, share, trouble, replaces } = (upload.state.value?.gameId === game.id && upload.state.value) || {};
  const recording = scene?.recording;
  const cancel = (look = "") => button("cancel", () => upload.cancel(), look);
  if (step === "sending") return [h("p", t("recording.sending")), bar(share), cancel()];
  if (step === "stuck") return [warning(t("recording.stuck")), bar(share), cancel()];
  if (step === "sent" && scene && scene.film === replaces) return following(game);
  if (recording && !recording.done) return following(game, recording.share, recording.rounds);
  if (trouble?.code === "same-recording") {
    const again = button("recording.again", () => upload.retry(true));
    return [warning(t("recording.same")), h("div.pair", cancel("primary"), again)];
  }
  if (trouble?.code === "camera-in-use" && !scene?.seat) {
    const stopAndSend = button("video.stop", async () => (await stopFilming(filmed)) && upload.retry(), "primary");
    return [warning(t("recording.in-the-way")), h("div.pair", cancel(), stopAndSend)];
  }
  const [fault, rounds] = [trouble ?? recording?.trouble, trouble ? undefined : recording?.rounds];
  const waits = Boolean(rounds) && game.unsaved.includes(null);
  return [
    fault ? warning(errorText(fault), "bad") : rounds === 0 && warning(t("recording.nothing")),
    found(rounds),
    waits && h("a.button.primary", { href: roundLink(game) }, t("video.review")),
    h("p", t("recording.hint")),
    button("photo.choose", () => chooseFiles((/** @type {File[]} */ files) => sendFiles(game, files))),
    h("p.hint", t("recording.limit", { n: LARGEST_GB })),
  ];
}

/** @param {{id: string}} game @param {number | null} [share] @param {number} [rounds] */
const following = (game, share, rounds) => [
  h("p", t("recording.following")),
  bar(share),
  found(rounds),
  button("cancel", () => call("DELETE", videoPath(game.id))),
];

/** A bar that has had a value is never without one again, so then it is another. @param {number | null} [share] */
const bar = (share) =>
  h("progress", { key: typeof share, value: share ?? undefined, "aria-label": t("recording.progress") });
/** @param {string} key @param {() => unknown} run */
const button = (key, run, look = "") => h("button.button", { key, class: look, onClick: once(run) }, t(key));
/** @param {string} text */
const warning = (text, look = "") => h("p.banner", { class: look }, icon("warning"), text);
const found = (rounds = 0) => rounds > 0 && h("p.banner.good", icon("check"), t("recording.rounds", { n: rounds }));
