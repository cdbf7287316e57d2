"""Plays a film to the page as its webcam. The film keeps the time, so a test reads alike on any machine."""

from base64 import b64encode
from itertools import islice

from blitzcam.service.camera.frames import encoded
from tests.service.camera.scripted import wait_for

FRAMES_AT_ONCE = 10

PROJECTOR = """{
  const startedAt = Date.now();
  let [filmMs, encoded] = [0, null];
  [performance.now, Date.now] = [() => filmMs, () => startedAt + filmMs];
  const track = new Promise((start) => {
    window.MediaStreamTrackProcessor = class { readable = new ReadableStream({ start }) };
  });
  const preview = new Promise((open) => {
    if (navigator.mediaDevices) navigator.mediaDevices.getUserMedia = async () => {
      const canvas = document.createElement("canvas");
      open(canvas);
      return canvas.captureStream();
    };
  });
  let jpeg, image, reusesJpeg;
  window.Worker = class extends Worker {
    constructor(url) { super(url); this.addEventListener("message", () => encoded()) }
    postMessage(picture, moved) {
      if (!reusesJpeg) return super.postMessage(picture, moved);
      picture.image.close();
      this.dispatchEvent(new MessageEvent("message", { data: { time: picture.time, jpeg } }));
    }
  };
  const fromBase64 = (base64) => {
    const text = atob(base64), bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Blob([bytes]);
  };
  window.project = async (frames, reuses) => {
    for (const [base64, seconds] of frames) {
      [jpeg, filmMs, reusesJpeg] = [fromBase64(base64), Math.round(seconds * 1000), reuses];
      if (!reuses) {
        image?.close();
        image = await createImageBitmap(jpeg);
      }
      (await track).enqueue(new VideoFrame(image, { timestamp: filmMs * 1000 }));
      await new Promise((resolve) => { encoded = resolve });
    }
  };
  window.pauseTheFilm = async () => {
    const { width, height } = image;
    Object.assign(await preview, { width, height }).getContext("2d").drawImage(image, 0, 0);
    const { backlog } = (await import("/static/js/video/capture.js")).capture;
    while (backlog.frames.length) await new Promise((resolve) => setTimeout(resolve, 50));
  };
}"""
"""Gives the page its camera's frames, and keeps its clock by them. Its own small picture moves only at a pause."""


def project(page, site, frames, reuses_jpegs=False):
    """As quickly as the page takes them, however far behind that leaves the service. Then the film pauses for it.

    With `reuses_jpegs`, the page's encoder hands on the film's own, which saves a quarter of a long film's time.
    """
    frames = ([b64encode(encoded(frame).data).decode(), frame.time] for frame in frames)
    while some := list(islice(frames, FRAMES_AT_ONCE)):
        page.evaluate("(given) => project(...given)", [some, reuses_jpegs])
    page.evaluate("pauseTheFilm()")

    def behind_s():
        return site.get(f"/internal/video/{page.url.split('/')[-2]}").json()["scene"]["behind_s"]

    while before := behind_s():
        wait_for(lambda: behind_s() < before)
