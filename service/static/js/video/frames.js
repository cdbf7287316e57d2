// The camera's frames as JPEGs, each with the time at which it was taken.

import { eachPicture } from "./pictures.js";

/** @import { Picture } from "./pictures.js" */

/** Pictures that may wait for the encoder, at 8 MB each. They carry it over a second in which it gets no CPU. */
const MOST_ENCODING = 24;
/** The tracker follows no more, and a whole table needs the pixels. */
const [MOST_FRAMES_A_SECOND, LONGEST_SIDE_PX] = [15, 1920];
const JPEG_QUALITY = 0.8;
const STALL_MS = 5000;
/** Frames don't come evenly, so one that is a little early still counts. */
const EARLY_SHARE = 0.25;

export class Frames {
  #encoding = 0;
  /** @type {Worker | null} */
  #worker = null;
  #grabbedAt = 0;
  #givenAt = 0;
  #arrivedAt = 0;

  /**
   * @param {import("./camera.js").Camera} camera
   * @param {(frame: import("./backlog.js").Frame) => void} onFrame
   */
  constructor(camera, onFrame) {
    this.camera = camera;
    this.onFrame = onFrame;
    camera.stream.subscribe((stream) => stream && this.#follow(stream));
    setInterval(() => this.#checkPulse(), 1000);
  }

  /** @param {MediaStream} stream */
  #follow(stream) {
    this.#arrivedAt = performance.now();
    if (window.OffscreenCanvas) this.#worker ??= this.#startWorker();
    eachPicture(stream, (time, take) => this.#grab(time, take));
  }

  /** @param {number} time @param {() => Promise<Picture>} take */
  async #grab(time, take) {
    this.#arrivedAt = performance.now();
    if (this.camera.fault.value === "stalled") this.camera.fault.value = null;
    if (this.#encoding >= MOST_ENCODING || time < this.#grabbedAt + (1 - EARLY_SHARE) / MOST_FRAMES_A_SECOND) return;
    this.#grabbedAt = time;
    this.#encoding += 1;
    await this.#encode(time, take).catch(() => this.#encoded({ time, jpeg: null }));
  }

  /** @param {number} time @param {() => Promise<Picture>} take */
  async #encode(time, take) {
    const { image, size } = await take();
    const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(...size));
    const [width, height] = size.map((side) => Math.round(side * scale));
    if (this.#worker) return this.#worker.postMessage({ image, time, width, height, quality: JPEG_QUALITY }, [image]);
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
    image.close();
    canvas.toBlob((jpeg) => this.#encoded({ time, jpeg }), "image/jpeg", JPEG_QUALITY);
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

  /** @param {{time: number, jpeg: Blob | null}} frame */
  #encoded({ time, jpeg }) {
    this.#encoding = Math.max(0, this.#encoding - 1);
    if (!jpeg || time <= this.#givenAt) return;
    this.#givenAt = time;
    this.onFrame({ time, jpeg });
  }

  #checkPulse() {
    const { stream, fault } = this.camera;
    if (document.hidden) this.#arrivedAt = performance.now();
    if (stream.value && performance.now() - this.#arrivedAt > STALL_MS) fault.value ??= "stalled";
  }
}
