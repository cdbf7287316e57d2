// Frames that the service hasn't acknowledged. A slow computer or a gap in the Wi-Fi then loses no card.

/** About half a minute at 1080p, which a phone's browser can hold. Past it, the oldest frames go. */
const MOST_WAITING_BYTES = 128 * 1024 ** 2;
/** These two are within the service's limits on one request. */
const MOST_BATCH_BYTES = 6 * 1024 ** 2;
const MOST_BATCH_FRAMES = 40;

/** @typedef {{time: number, jpeg: Blob}} Frame */

export class Backlog {
  /** @type {Frame[]} The oldest first. */
  frames = [];
  #bytes = 0;

  /** @param {number} longestS How long a frame is worth waiting for. */
  constructor(longestS = Infinity) {
    this.longestS = longestS;
  }

  /** @param {Frame} frame */
  add(frame) {
    this.frames.push(frame);
    this.#bytes += frame.jpeg.size;
    this.#dropWhile((oldest) => this.#bytes > MOST_WAITING_BYTES || oldest.time < frame.time - this.longestS);
  }

  /** The oldest frames, as many as fit in a request. They stay until `acknowledge` is given the last one's time. */
  batch() {
    let bytes = 0;
    return this.frames.slice(0, MOST_BATCH_FRAMES).filter(({ jpeg }, index) => {
      bytes += jpeg.size;
      return index === 0 || bytes <= MOST_BATCH_BYTES;
    });
  }

  /** @param {number} time */
  acknowledge(time) {
    this.#dropWhile((oldest) => oldest.time <= time);
  }

  get seconds() {
    return (this.frames.at(-1)?.time ?? 0) - (this.frames[0]?.time ?? 0);
  }

  /** @param {(oldest: Frame) => boolean} isDropped */
  #dropWhile(isDropped) {
    while (this.frames.length && isDropped(this.frames[0])) this.#bytes -= this.frames.shift()?.jpeg.size ?? 0;
  }
}

/**
 * The query and the body of a request that carries frames.
 * @param {Frame[]} frames
 * @returns {[string, Blob]}
 */
export function packed(frames) {
  const query = frames.map(({ time, jpeg }) => `time=${time}&length=${jpeg.size}`).join("&");
  return [query, new Blob(frames.map(({ jpeg }) => jpeg))];
}
