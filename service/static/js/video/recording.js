// A recorded video: it is uploaded, the service follows it, and its rounds wait in the review.

import { call } from "../api.js";
import { addressOf, post } from "../capture/outbox.js";
import { chooseFiles } from "../capture/sources.js";
import { h, whenChanged } from "../dom.js";
import { go, recordingLink, roundLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { errorText, t } from "../words.js";
import { stopFilming } from "./actions.js";
import { videoPath } from "./filmed.js";
import { upload } from "./upload.js";

/** As `Limits.recording_bytes`. */
const LARGEST_GB = 8;
const VIDEO_NAME = /\.(mp4|m4v|mov|mkv|webm|avi|3gp|mts)$/i;

/** If one of `files` is a video, it is sent to be followed, and the answer is true. */
export function offerRecording(game, files) {
  const video = files.find((file) => file.type.startsWith("video/") || VIDEO_NAME.test(file.name));
  if (!video) return false;
  if (!upload.isSending) upload.send(game.id, video);
  go(recordingLink(game));
  return true;
}

/** Photos or a film, of the game's next round. */
export function sendFiles(game, files) {
  if (offerRecording(game, files)) return;
  post(addressOf(game), files);
  go(roundLink(game));
}

/**
 * All that the panel shows. The `step` is "sending", "stuck", "following", "same", "in-the-way" or "idle".
 * @param {import("./filmed.js").Filmed} filmed
 * @param {import("./upload.js").UploadState | null} sending
 * @returns {{step: string, share?: number | null, rounds?: number, trouble?: string, waits?: boolean}}
 */
function panelState({ game, scene }, sending) {
  const { step, share, trouble, replaces } = (sending?.gameId === game.id && sending) || {};
  const recording = scene?.recording;
  if (step === "sending" || step === "stuck") return { step, share };
  if (step === "sent" && scene && scene.film === replaces) return { step: "following" };
  if (recording && !recording.done) return { step: "following", share: recording.share, rounds: recording.rounds };
  if (trouble?.code === "same-recording") return { step: "same" };
  if (trouble?.code === "camera-in-use" && !scene?.seat) return { step: "in-the-way" };
  if (trouble) return { step: "idle", trouble: errorText(trouble) };
  const fault = recording?.trouble && errorText(recording.trouble);
  return { step: "idle", trouble: fault, rounds: recording?.rounds, waits: game.unsaved.includes(null) };
}

export function recordingPanel(gameId) {
  const [bar, content] = [h("progress", { "aria-label": t("recording.progress") }), h("div.stack", { role: "status" })];
  const element = h("section.panel.recording", content);
  const draw = whenChanged(content);
  /** @type {import("./filmed.js").Filmed} */
  let filmed;

  const button = (key, run, look = "") => h(`button.button${look}`, { "data-key": key, onclick: once(run) }, t(key));
  const warning = (text, look = "") => h(`p.banner${look}`, icon("warning"), text);
  const found = (rounds) => rounds > 0 && h("p.banner.good", icon("check"), t("recording.rounds", { n: rounds }));
  const cancel = (look) => button("cancel", () => upload.cancel(), look);
  const stopAndSend = async () => (await stopFilming(filmed)) && upload.retry();

  const again = () => chooseFiles((files) => sendFiles(filmed.game, files));
  const offer = () => [
    h("p", t("recording.hint")),
    button("photo.choose", again),
    h("p.hint", t("recording.limit", { n: LARGEST_GB })),
  ];

  /** @type {Record<string, (state: ReturnType<typeof panelState>) => import("../dom.js").Content>} */
  const views = {
    sending: () => [h("p", t("recording.sending")), bar, cancel()],
    stuck: () => [warning(t("recording.stuck")), bar, cancel()],
    following: ({ rounds }) => [
      h("p", t("recording.following")),
      bar,
      found(rounds),
      button("cancel", () => call("DELETE", videoPath(gameId))),
    ],
    same: () => [
      warning(t("recording.same")),
      h(
        "div.pair",
        cancel(".primary"),
        button("recording.again", () => upload.retry(true)),
      ),
    ],
    "in-the-way": () => [
      warning(t("recording.in-the-way")),
      h("div.pair", cancel(), button("video.stop", stopAndSend, ".primary")),
    ],
    idle: ({ trouble, rounds, waits }) => [
      trouble ? warning(trouble, ".bad") : rounds === 0 && warning(t("recording.nothing")),
      found(rounds),
      found(rounds) && waits && h("a.button.primary", { href: roundLink({ id: gameId }) }, t("video.review")),
      offer(),
    ],
  };

  /** @param {import("./filmed.js").Filmed} fresh */
  function update(fresh) {
    filmed = fresh;
    const { share, ...state } = panelState(filmed, upload.state);
    if (typeof share === "number") bar.value = share;
    else bar.removeAttribute("value");
    draw(state, () => views[state.step](state));
  }

  return { element, update };
}
