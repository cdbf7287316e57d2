// A recorded video: it is uploaded, the service follows it, and its rounds wait in the review.

import { call } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { go, roundLink, videoLink } from "../navigation.js";
import { choices, once, segments } from "../parts/controls.js";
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
  if (!upload.isSending) upload.send(game.id, video, "follow");
  go(videoLink(game, "recording"));
  return true;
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
  const element = h("section.panel.recording", h("h2", t("recording.title")), content);
  const draw = whenChanged(content);
  /** @type {import("./filmed.js").Filmed} */
  let filmed;
  let way = "follow";

  const button = (key, run, look = "") => h(`button.button${look}`, { "data-key": key, onclick: once(run) }, t(key));
  const warning = (text, look = "") => h(`p.banner${look}`, icon("warning"), text);
  const found = (rounds) => rounds > 0 && h("p.banner.good", icon("check"), t("recording.rounds", { n: rounds }));
  const cancel = (look) => button("cancel", () => upload.cancel(), look);
  const stopAndSend = async () => (await stopFilming(filmed)) && upload.retry();

  /** With `capture`, an iPhone would film at 480 by 360, so people are sent to the camera app. */
  function offer() {
    const shows = ["follow", "count"].map((each) => [each, t(`recording.${each}`)]);
    const choose = (chosen) => {
      way = chosen;
    };
    const onchange = () => input.files?.length && upload.send(gameId, input.files[0], way);
    const input = h("input", { type: "file", accept: "video/*", hidden: true, onchange });
    return [
      h("p", t("recording.hint")),
      segments(t("recording.shows"), choices("shows", shows, way, choose)),
      input,
      button("recording.choose", () => input.click(), ".primary"),
      h("p.hint", t("recording.limit", { n: LARGEST_GB })),
    ];
  }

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
