// A camera's pictures as they come, each with the time at which it was taken.

/** Pictures that may wait while the page is busy. A camera has only a few more buffers than this. */
const MOST_WAITING = 8;
/** A picture that seems older than this is from a clock that has stood still. */
const LONGEST_WAIT_MS = 5000;
const FALLBACK_FRAME_MS = 33;

/** @typedef {{image: ImageBitmap | VideoFrame, size: number[]}} Picture Whoever takes it closes its image. */
/** @typedef {(time: number, take: () => Promise<Picture>) => void} Use It calls `take` at once, or not at all. */

let clockOffsetMs = 0;

/** Seconds on a clock that runs on while a phone sleeps, as the page's doesn't, and is never set back. */
export function clock(pageMs = performance.now()) {
  clockOffsetMs = Math.max(clockOffsetMs, Date.now() - performance.now());
  return Math.round(pageMs + clockOffsetMs) / 1000;
}

/**
 * Until the stream is stopped.
 * @type {(stream: MediaStream, use: Use) => void}
 */
export const eachPicture = "MediaStreamTrackProcessor" in window ? fromTrack : fromVideo;

/**
 * These come whether or not the page is painted: on a busy computer, and behind another tab.
 * @param {MediaStream} stream @param {Use} use
 */
async function fromTrack(stream, use) {
  const Processor = Reflect.get(window, "MediaStreamTrackProcessor");
  const reader = new Processor({ track: stream.getVideoTracks()[0], maxBufferSize: MOST_WAITING }).readable.getReader();
  // The camera has a clock of its own. The picture that came soonest tells how the two differ.
  let offsetMs = Infinity;
  for (let { value } = await reader.read(); value; { value } = await reader.read()) {
    const delayMs = performance.now() - value.timestamp / 1000;
    if (delayMs < offsetMs || delayMs > offsetMs + LONGEST_WAIT_MS) offsetMs = delayMs;
    const size = [value.displayWidth, value.displayHeight];
    use(clock(value.timestamp / 1000 + offsetMs), async () => ({ image: value.clone(), size }));
    value.close();
  }
}

/**
 * The video element is its own, so that pictures keep coming whichever screen is shown.
 * @param {MediaStream} stream @param {Use} use
 */
function fromVideo(stream, use) {
  const video = document.createElement("video");
  Object.assign(video, { className: "feed", autoplay: true, playsInline: true, muted: true, ariaHidden: "true" });
  const awaitPicture = () => video.requestVideoFrameCallback?.(arrived) ?? setTimeout(arrived, FALLBACK_FRAME_MS);
  /** @param {number} [now] @param {VideoFrameCallbackMetadata} [picture] */
  function arrived(now, picture) {
    if (!stream.active) return;
    awaitPicture();
    if (video.videoWidth) use(clock(picture?.captureTime ?? now), take);
  }
  async function take() {
    const image = await createImageBitmap(video);
    return { image, size: [image.width, image.height] };
  }
  video.srcObject = stream;
  document.querySelector("video.feed")?.remove();
  document.body.append(video);
  awaitPicture();
}
