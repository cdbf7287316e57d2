// The video, with what has been found drawn over it. A tap makes it large.

import { h, svg } from "../dom.js";
import { inkOf } from "../parts/badges.js";
import { pin, ring } from "../review/overlay.js";
import { render } from "../vendor/preact.js";
import { t } from "../words.js";
import { capture } from "./capture.js";
import { videoPath } from "./filmed.js";

const PIN_RADIUS_PX = { least: 7, most: 18 };
const PIN_RADIUS_SHARE = 0.028;
const RING_RADIUS_SHARE = 0.07;
const SNAPSHOT_GAP_MS = 400;

/** It shows this device's camera where that is open, and else the newest frame of the device that films. */
export function stage(signal, gameId) {
  const video = h("video", { autoplay: true, playsinline: true, "aria-hidden": true, onresize: fit });
  const snapshot = h("img", { alt: "", hidden: true, onload: fit });
  const marks = svg("svg.marks", { "aria-hidden": true });
  const onclick = () => frame.setAttribute("aria-pressed", String(frame.getAttribute("aria-pressed") !== "true"));
  const frame = h(
    "button.stage",
    { "aria-label": t("video.enlarge"), "aria-pressed": false, onclick },
    video,
    snapshot,
    marks,
  );
  let size = [1280, 720];
  video.muted = true;
  new ResizeObserver(fit).observe(frame);
  const fetching = setInterval(() => {
    if (snapshot.hidden || !snapshot.complete || document.hidden) return;
    snapshot.src = `${videoPath(gameId)}/picture.jpg?${Date.now()}`;
  }, SNAPSHOT_GAP_MS);
  signal.addEventListener("abort", () => clearInterval(fetching));

  function fit() {
    const shown = snapshot.hidden
      ? [video.videoWidth, video.videoHeight]
      : [snapshot.naturalWidth, snapshot.naturalHeight];
    if (shown[0]) size = shown;
    const { width, height } = frame.getBoundingClientRect();
    const scale = Math.max(size[0] / (width || 1), size[1] / (height || 1));
    const radius = Math.min(Math.max(width * PIN_RADIUS_SHARE, PIN_RADIUS_PX.least), PIN_RADIUS_PX.most);
    marks.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    frame.style.setProperty("--shape", size.join(" / "));
    frame.style.setProperty("--unit", String((radius * scale) / 10));
  }

  function update(players, scene) {
    const { camera } = capture;
    const isOwn = capture.gameId === gameId;
    if (video.srcObject !== camera.stream) video.srcObject = camera.stream;
    [video.hidden, snapshot.hidden] = [!isOwn, isOwn || !scene?.filming];
    const isBlank = isOwn ? Boolean(camera.fault) : !scene?.filming;
    const spots = isBlank || !scene ? [] : scene.spots;
    const asked = scene?.seat?.moment ?? scene?.stacks?.unclaimed[0] ?? scene?.design?.moment;
    const inPixels = (shares) => shares.map((share, axis) => Math.round(share * size[axis]));
    render(
      [
        spots.map((spot) => spotPin(spot, inPixels(spot.at), players)),
        asked && !isBlank && ring(inPixels(asked.at), Math.max(...size) * RING_RADIUS_SHARE),
      ],
      marks,
    );
  }

  return { element: frame, update };
}

function spotPin(spot, at, players) {
  const owner = players.find((player) => player.id === spot.player);
  if (owner) return pin(at, ".owned", spot.cards ?? owner.label, inkOf(owner));
  return pin(at, spot.dutch ? ".pile" : ".asked", spot.cards ?? "?");
}
