// The video, with what has been found drawn over it. Messages lie on top, so that none of them moves the page.

import { h, svg, whenChanged } from "../dom.js";
import { inkOf } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { pin } from "../review/overlay.js";
import { errorText, t } from "../words.js";
import { capture } from "./capture.js";
import { videoPath } from "./filmed.js";

const PIN_RADIUS_PX = { least: 8, most: 15 };
const PIN_RADIUS_SHARE = 0.02;
const RING_RADIUS_SHARE = 0.045;
/** Frames a second under which a quick card can come and go between two of them. */
const SLOWEST_RATE = 7;
/** A lag under this many seconds isn't worth a word. */
const NOTICED_LAG_S = 2;
const SNAPSHOT_GAP_MS = 400;

/** It shows this device's camera where that is open, and else the newest frame of the device that films. */
export function stage(signal, gameId) {
  const video = h("video", { autoplay: true, playsinline: true, "aria-label": t("camera.view"), onresize: fit });
  const snapshot = h("img", { alt: t("camera.view"), hidden: true, onload: fit });
  const marks = svg("svg.marks", { "aria-hidden": true });
  const [note, alert] = [h("div.stage-note"), h("div.stage-alert", { role: "alert" })];
  const [picker, rate] = [h("div.picker"), h("small")];
  const frame = h("div.stage", video, snapshot, marks, note, alert);
  const element = h("section.panel.stage-panel", frame, h("div.stage-foot", picker, rate));
  const [drawMarks, drawNote, drawAlert, drawPicker] = [marks, note, alert, picker].map(whenChanged);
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
    const [spots, alerts] = isBlank || !scene ? [[], []] : [scene.spots, scene.alerts];
    const rings = [...alerts.flatMap((each) => each.places), ...(scene?.seat ? [scene.seat.moment.at] : [])];
    const inPixels = (shares) => shares.map((share, axis) => Math.round(share * size[axis]));
    drawMarks([spots, rings, size, players], () => [
      spots.map((spot) => spot.corners.length > 0 && outline(spot, spot.corners.map(inPixels), players)),
      spots.map((spot) => spotPin(spot, inPixels(spot.at), players)),
      rings.map((place) => ring(inPixels(place), Math.max(...size))),
    ]);
    const isOpening = isOwn && !camera.stream && !camera.fault;
    drawNote([isOpening, isBlank, scene?.hands], () => {
      if (isOpening) return h("p.middle", h("span.spinner"), t("camera.opening"));
      if (isBlank) return h("p.middle", t("video.no-picture"));
      return scene?.hands && h("p.corner", { "aria-hidden": true }, t("live.hands"));
    });
    const [trouble, pace] = [isOwn && troubleText(scene), paceText(isOwn, scene)];
    const isStuck = Boolean(camera.fault) || !capture.trouble?.transient;
    drawAlert([trouble, isStuck, trouble || pace], () => {
      if (!trouble) return pace && h("p.banner", icon("warning"), pace);
      const retry = isStuck && h("button.button.small", { onclick: () => capture.retry() }, t("retry"));
      return h("p.banner.bad", icon("warning"), h("span", trouble), retry);
    });
    const cameras = isOwn ? camera.devices : [];
    drawPicker(
      [cameras.map((device) => device.deviceId), camera.deviceId],
      () => cameras.length > 0 && picking(camera),
    );
    rate.textContent = isOwn && capture.rate ? t("video.rate", { n: capture.rate }) : "";
  }

  return { element, update };
}

/** What keeps this device's frames from being followed, in words, or null. */
export function troubleText(scene) {
  const { camera, trouble } = capture;
  const text = camera.fault ? t(`video.${camera.fault}`) : trouble && errorText(trouble);
  return text && scene?.under_way ? `${text} ${t("video.kept")}` : text;
}

function paceText(isOwn, scene) {
  if (scene?.alerts.some(({ code }) => code === "camera-turned")) return t("alert.camera-turned");
  const lagS = (scene?.behind_s ?? 0) + (isOwn ? capture.backlog.seconds : 0);
  if (lagS >= NOTICED_LAG_S) return t("video.behind");
  const isJerky = isOwn && capture.running && (capture.rate ?? Infinity) < SLOWEST_RATE;
  return isJerky && t("video.slow");
}

function picking(camera) {
  const onchange = (event) => camera.pick(event.target.value);
  return h(
    "label",
    h("small", t("video.camera")),
    h(
      "select",
      { onchange, "data-key": "camera" },
      !camera.deviceId && h("option", { selected: true, disabled: true }, "–"),
      camera.devices.map(({ deviceId, label }, index) =>
        h("option", { value: deviceId, selected: deviceId === camera.deviceId }, label || index + 1),
      ),
    ),
  );
}

function outline(spot, corners, players) {
  const owner = players.find((player) => player.id === spot.player);
  const look = spot.colour ? `.face-${spot.colour}` : "";
  return svg(`polygon.outline.found${look}`, { points: corners.join(" "), "--face": owner?.ink });
}

function spotPin(spot, at, players) {
  const owner = players.find((player) => player.id === spot.player);
  const look = spot.cards === null ? ".small" : ".big";
  if (owner) return pin(at, `.owned${look}`, spot.cards ?? owner.label, inkOf(owner));
  return pin(at, spot.dutch ? ".pile" : `.asked${look}`, spot.cards ?? "?");
}

function ring([cx, cy], longSide) {
  return ["halo", "ring"].map((part) => svg(`circle.${part}`, { cx, cy, r: longSide * RING_RADIUS_SHARE }));
}
