// The camera's frames as JPEGs, of which only the last 0.3 s wait to be sent, so that the lag never grows.

import { h } from "../dom.js";

const BUFFER_S = 0.3;
const MOST_BUFFERED = 12;
const MOST_ENCODING = 4;
const LONGEST_SIDE_PX = 1920;
const JPEG_QUALITY = 0.8;
const STALL_MS = 5000;
const FALLBACK_FRAME_MS = 40;

export class Frames {
  /** Seconds between frames, at the least. */
  gap = 0;
  #video = h("video.feed", { autoplay: true, playsinline: true, "aria-hidden": true });
  #buffer = [];
  #encoding = 0;
  #worker = null;
  #grabbedAt = 0;
  #bufferedAt = 0;
  #arrivedAt = 0;
  #clockOffset = 0;
  #wake = () => {};
  #callback = null;

  /** The video element is this one's own, so that frames keep coming whichever screen is shown. */
  constructor(camera) {
    this.camera = camera;
    this.#video.muted = true;
    camera.addEventListener("change", () => this.#follow(camera.stream));
    setInterval(() => this.#checkPulse(), 1000);
  }

  /** Resolves to the frames that are waiting, as `{time, jpeg}`, as soon as there is one or `signal` is aborted. */
  async take(signal) {
    while (!this.#buffer.length && !signal.aborted) {
      await new Promise((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, 250);
      });
    }
    return signal.aborted ? [] : this.#buffer.splice(0);
  }

  #follow(stream) {
    const video = this.#video;
    if (video.srcObject === stream) return;
    if (video.cancelVideoFrameCallback) video.cancelVideoFrameCallback(this.#callback ?? 0);
    else clearTimeout(this.#callback);
    [video.srcObject, this.#buffer, this.#arrivedAt] = [stream, [], performance.now()];
    if (!stream) return video.remove();
    if (window.OffscreenCanvas) this.#worker ??= this.#startWorker();
    document.body.append(video);
    this.#awaitFrame();
  }

  #awaitFrame() {
    const arrived = (now, frame) => {
      this.#awaitFrame();
      this.#grab(frame?.captureTime ?? now ?? performance.now());
    };
    this.#callback = this.#video.requestVideoFrameCallback?.(arrived) ?? setTimeout(arrived, FALLBACK_FRAME_MS);
  }

  async #grab(capturedAt) {
    const { videoWidth, videoHeight } = this.#video;
    if (!videoWidth) return;
    this.#arrivedAt = performance.now();
    if (this.camera.fault === "stalled") this.camera.setFault(null);
    // The page's clock may stop while a phone sleeps, and the calendar's may be set back.
    this.#clockOffset = Math.max(this.#clockOffset, Date.now() - performance.now());
    const time = Math.round(capturedAt + this.#clockOffset) / 1000;
    if (this.#encoding >= MOST_ENCODING || time <= this.#grabbedAt + this.gap) return;
    this.#grabbedAt = time;
    this.#encoding += 1;
    const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(videoWidth, videoHeight));
    const size = [videoWidth, videoHeight].map((side) => Math.round(side * scale));
    await this.#encode(time, size).catch(() => this.#encoded({ time, jpeg: null }));
  }

  async #encode(time, size) {
    if (!this.#worker) {
      const canvas = h("canvas", { width: size[0], height: size[1] });
      canvas.getContext("2d").drawImage(this.#video, 0, 0, ...size);
      canvas.toBlob((jpeg) => this.#encoded({ time, jpeg }), "image/jpeg", JPEG_QUALITY);
      return;
    }
    const bitmap = await createImageBitmap(this.#video);
    this.#worker.postMessage({ bitmap, time, size, quality: JPEG_QUALITY }, [bitmap]);
  }

  #startWorker() {
    const worker = new Worker("/static/js/video/encoder.js");
    worker.onmessage = ({ data }) => this.#encoded(data);
    // Its script can't be fetched while the network is away. The page then encodes the frames itself.
    worker.onerror = () => {
      worker.terminate();
      [this.#worker, this.#encoding] = [null, 0];
    };
    return worker;
  }

  #encoded(frame) {
    this.#encoding = Math.max(0, this.#encoding - 1);
    if (!frame.jpeg || frame.time <= this.#bufferedAt || !this.camera.stream) return;
    this.#bufferedAt = frame.time;
    this.#buffer = [...this.#buffer, frame].filter(({ time }) => time > frame.time - BUFFER_S).slice(-MOST_BUFFERED);
    this.#wake();
  }

  #checkPulse() {
    if (document.hidden) this.#arrivedAt = performance.now();
    const silent = this.camera.stream && !this.camera.fault && performance.now() - this.#arrivedAt > STALL_MS;
    if (silent) this.camera.setFault("stalled");
  }
}
