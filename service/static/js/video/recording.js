// A recorded video: it is uploaded, the service follows it, and its rounds wait in the review.

import { call, Refusal } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { go, roundLink, videoLink } from "../navigation.js";
import { choices, once, segments } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { errorText, t } from "../words.js";
import { videoPath } from "./filmed.js";

/** As `Limits.recording_bytes`. A browser doesn't read the service's refusal until it has sent everything. */
const LARGEST_GB = 8;
const VIDEO_NAME = /\.(mp4|m4v|mov|mkv|webm|avi|3gp|mts)$/i;

/** It goes on while other screens are shown. Emits `change`. */
class Upload extends EventTarget {
  /** @type {string | null} */
  gameId = null;
  /** @type {number | null} How much has been sent, or null when nothing is being sent. */
  share = null;
  /** @type {Refusal | null} */
  trouble = null;
  #request = new XMLHttpRequest();

  constructor() {
    super();
    const request = this.#request;
    // `fetch` can't report an upload's progress.
    request.upload.onprogress = ({ loaded, total }) => this.#set(loaded / (total || 1));
    request.onabort = () => this.#set(null);
    request.onerror = () => this.#set(null, new Refusal(0, "offline", ""));
    request.onload = () => {
      const { status, response } = request;
      this.#set(null, status < 300 ? null : new Refusal(status, response?.code ?? "failed", response?.detail ?? ""));
    };
  }

  send(gameId, file, way) {
    this.gameId = gameId;
    if (file.size > LARGEST_GB * 1024 ** 3) return this.#set(null, new Refusal(413, "recording-too-large", ""));
    this.#request.open("POST", `${videoPath(gameId)}/recording?${new URLSearchParams({ way, name: file.name })}`);
    this.#request.responseType = "json";
    this.#request.send(file);
    this.#set(0);
  }

  cancel() {
    this.#request.abort();
  }

  /** @param {number | null} share @param {Refusal | null} trouble */
  #set(share, trouble = null) {
    Object.assign(this, { share, trouble });
    this.dispatchEvent(new Event("change"));
  }
}

export const upload = new Upload();

/** If one of `files` is a video, it is sent to be followed, and the answer is true. */
export function offerRecording(game, files) {
  const video = files.find((file) => file.type.startsWith("video/") || VIDEO_NAME.test(file.name));
  if (!video) return false;
  if (upload.share === null) upload.send(game.id, video, "follow");
  go(videoLink(game, "recording"));
  return true;
}

export function recordingPanel(gameId) {
  const [bar, state] = [h("progress", { "aria-label": t("recording.progress") }), h("div.stack", { role: "status" })];
  const element = h("section.panel.recording", h("h2", t("recording.title")), state);
  const draw = whenChanged(state);
  let way = "follow";

  function picker(key, look, attributes) {
    const onchange = () => input.files?.length && upload.send(gameId, input.files[0], way);
    const input = h("input", { type: "file", accept: "video/*", hidden: true, onchange, ...attributes });
    return [input, h(`button.button${look}`, { "data-key": key, onclick: () => input.click() }, t(key))];
  }

  function offer() {
    const shows = ["follow", "count"].map((each) => [each, t(`recording.${each}`)]);
    const choose = (chosen) => {
      way = chosen;
    };
    return [
      h("p", t("recording.hint", { n: LARGEST_GB })),
      segments(t("recording.shows"), choices("shows", shows, way, choose)),
      h(
        "div.pair",
        picker("recording.record", "", { capture: "environment" }),
        picker("recording.choose", ".primary", {}),
      ),
    ];
  }

  function update({ game, scene }) {
    const isOwn = upload.gameId === gameId;
    const [isSending, recording] = [isOwn && upload.share !== null, scene?.recording];
    const isBusy = isSending || (recording && !recording.done);
    const trouble = (isOwn && upload.trouble) || recording?.trouble;
    const cancel = once(() => (isSending ? upload.cancel() : call("DELETE", videoPath(gameId))));
    const share = isSending ? upload.share : recording?.share;
    if (typeof share === "number") bar.value = share;
    else bar.removeAttribute("value");
    draw([isSending, isBusy, trouble?.code, recording?.rounds, game.unsaved.includes(null)], () => {
      const found =
        recording?.rounds > 0 && h("p.banner.good", icon("check"), t("recording.rounds", { n: recording.rounds }));
      if (isBusy) {
        const words = t(isSending ? "recording.sending" : "recording.following");
        return [
          h("p", words),
          bar,
          !isSending && found,
          h("button.button", { "data-key": "cancel", onclick: cancel }, t("cancel")),
        ];
      }
      return [
        trouble && h("p.banner.bad", icon("warning"), errorText(trouble)),
        !trouble && recording?.rounds === 0 && h("p.banner", icon("warning"), t("recording.nothing")),
        found,
        found && game.unsaved.includes(null) && h("a.button.primary", { href: roundLink(game) }, t("video.review")),
        offer(),
      ];
    });
  }

  return { element, update };
}
