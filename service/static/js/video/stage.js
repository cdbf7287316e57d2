// The video, with what has been found drawn over it, and the choice of camera under it.

import { h, svg, whenChanged } from "../dom.js";
import { inkOf } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { pin } from "../review/overlay.js";
import { errorText, t } from "../words.js";
import { rig } from "./rig.js";

const PIN_RADIUS_PX = { least: 8, most: 15 };
const PIN_RADIUS_SHARE = 0.02;
const RING_RADIUS_SHARE = 0.045;
const SEAT_MARGIN_SHARE = 0.05;
const SLOWEST_RATE = { live: 4, count: 12, watch: 8 };

/** `onTap` is given a point in shares of the picture's width and height. */
export function stage(onTap) {
  const video = h("video", { autoplay: true, playsinline: true, "aria-label": t("camera.view") });
  const marks = svg("svg.marks", { "aria-hidden": true, onclick: tap });
  const [note, picker, rate] = [h("div.stage-note"), h("div.picker"), h("small")];
  const frame = h("div.stage", video, marks, note);
  const element = h("section.panel.stage-panel", frame, h("div.stage-foot", picker, rate));
  const [drawMarks, drawNote, drawPicker] = [marks, note, picker].map(whenChanged);
  let size = [1280, 720];
  video.muted = true;
  video.addEventListener("resize", fit);
  new ResizeObserver(fit).observe(frame);

  function fit() {
    if (video.videoWidth) size = rig.scene?.size ?? [video.videoWidth, video.videoHeight];
    const { width, height } = frame.getBoundingClientRect();
    const scale = Math.max(size[0] / (width || 1), size[1] / (height || 1));
    const radius = Math.min(Math.max(width * PIN_RADIUS_SHARE, PIN_RADIUS_PX.least), PIN_RADIUS_PX.most);
    marks.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    frame.style.setProperty("--shape", size.join(" / "));
    frame.style.setProperty("--unit", (radius * scale) / 10);
  }

  function tap({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(marks.getScreenCTM().inverse());
    onTap([x, y].map((value, axis) => Math.min(Math.max(value / size[axis], 0), 1)));
  }

  /** `seats` are places by player id, or null where they aren't shown. */
  function update(players, seats, tappable) {
    const { camera, scene } = rig;
    if (video.srcObject !== camera.stream) video.srcObject = camera.stream;
    if (scene?.size && String(scene.size) !== String(size)) fit();
    frame.classList.toggle("tappable", tappable);
    const [spots, alerts] = camera.fault || tappable ? [] : [scene?.spots, scene?.alerts];
    drawMarks([spots, alerts, seats, size, players], () => [
      spots && [spots.map((spot) => outline(spot, players)), spots.map((spot) => spotPin(spot, players))],
      alerts?.flatMap((alert) => alert.places).map((place) => ring(place, Math.max(...size))),
      players.filter((player) => seats?.[player.id]).map((player) => seatPin(player, seats[player.id], size)),
    ]);
    const opening = !camera.stream && !camera.fault;
    drawNote([opening, camera.fault, scene?.hands], () => {
      if (opening) return h("p.middle", h("span.spinner"), t("camera.opening"));
      if (camera.fault) return h("p.middle", icon("warning"), t("video.no-picture"));
      return scene?.hands && h("p.corner", { "aria-hidden": true }, t("live.hands"));
    });
    drawPicker([camera.devices.map((device) => device.deviceId), camera.deviceId], () => cameraPicker(camera));
    const pace = rig.rate && !camera.fault ? t("video.rate", { n: rig.rate }) : "";
    if (rate.textContent !== pace) rate.textContent = pace;
  }

  return { element, update };
}

/** What keeps frames from being followed, in words, or null. */
export function troubleText() {
  if (rig.camera.fault) return t(`video.${rig.camera.fault}`);
  return rig.trouble && errorText(rig.trouble);
}

export function troublePanel() {
  const element = h("div.progress", { role: "alert" });
  const draw = whenChanged(element);
  const update = () => {
    const [text, stuck] = [troubleText(), Boolean(rig.camera.fault) || !rig.trouble?.passing];
    const kept = rig.scene?.cards > 0 && rig.way !== "live" && (Boolean(rig.camera.fault) || !stuck);
    const slow = rig.rate !== null && rig.rate < SLOWEST_RATE[rig.way];
    draw([text, stuck, kept, slow], () =>
      text
        ? h(
            "p.banner.bad",
            icon("warning"),
            h("span", text, kept && ` ${t("video.kept")}`),
            stuck && h("button.button.small", { onclick: () => rig.retry() }, t("retry")),
          )
        : slow && h("p.banner", icon("warning"), t("video.slow")),
    );
  };
  return { element, update };
}

function cameraPicker(camera) {
  if (!camera.devices.length) return [];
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

function outline(spot, players) {
  const owner = players.find((player) => player.id === spot.player);
  const look = spot.colour ? `.face-${spot.colour}` : "";
  return svg(`polygon.outline.found${look}`, { points: spot.corners.join(" "), "--face": owner?.ink });
}

function spotPin(spot, players) {
  const owner = players.find((player) => player.id === spot.player);
  const look = spot.cards === null ? ".small" : ".big";
  if (owner) return pin(spot.at, `.owned${look}`, spot.cards ?? owner.label, inkOf(owner));
  const isPile = spot.cards !== null && rig.way !== "count";
  return pin(spot.at, isPile ? ".pile" : `.asked${look}`, spot.cards ?? "?");
}

function ring([cx, cy], longSide) {
  return ["halo", "ring"].map((part) => svg(`circle.${part}`, { cx, cy, r: longSide * RING_RADIUS_SHARE }));
}

function seatPin(player, place, size) {
  const margin = Math.max(...size) * SEAT_MARGIN_SHARE;
  const at = place.map((share, axis) => Math.min(Math.max(share * size[axis], margin), size[axis] - margin));
  return pin(at, ".owned.big", player.label, inkOf(player));
}
