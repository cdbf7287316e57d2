// The video, with what has been found drawn over it. A tap makes it large.

import { onResize } from "../hooks.js";
import { h } from "../html.js";
import { inkOf } from "../parts/badges.js";
import { pin } from "../review/overlay.js";
import { useEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { capture } from "./capture.js";
import { videoPath } from "./filmed.js";

/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Filmed, Spot } from "./filmed.js" */

const PIN_RADIUS_PX = { least: 7, most: 18 };
const PIN_RADIUS_SHARE = 0.028;
const RING_RADIUS_SHARE = 0.07;
const SNAPSHOT_GAP_MS = 400;

/**
 * It shows this device's camera where that is open, and else the newest frame of the device that films.
 * @param {{filmed: Filmed, players: BadgedPlayer[]}} props
 */
export function Stage({ filmed: { game, scene }, players }) {
  const [isLarge, setLarge] = useState(false);
  const [size, setSize] = useState([1280, 720]);
  const [{ width, height }, setRoom] = useState({ width: 0, height: 0 });
  const ref = useMemo(() => onResize((_, room) => setRoom(room)), []);
  /** @param {number[]} shown */
  const onSize = (...shown) => shown[0] && setSize(shown);

  const [isOwn, stream] = [capture.films(game), capture.stream];
  const shown = (isOwn ? !capture.camera.fault.value : scene?.filming) ? scene : null;
  const asked = shown?.seat?.moment ?? shown?.stacks?.unclaimed[0] ?? shown?.design?.moment;
  /** @param {number[]} shares */
  const inPixels = ([x, y]) => [Math.round(x * size[0]), Math.round(y * size[1])];
  const scale = Math.max(size[0] / (width || 1), size[1] / (height || 1));
  const radius = Math.min(Math.max(width * PIN_RADIUS_SHARE, PIN_RADIUS_PX.least), PIN_RADIUS_PX.most);
  const style = { "--shape": size.join(" / "), "--unit": String((radius * scale) / 10) };
  return h(
    "button.stage",
    { ref, style, "aria-label": t("video.enlarge"), "aria-pressed": isLarge, onClick: () => setLarge(!isLarge) },
    isOwn ? stream && video(stream, onSize) : shown && h(Snapshot, { gameId: game.id, onSize }),
    h(
      "svg.marks",
      { viewBox: `0 0 ${size.join(" ")}`, "aria-hidden": true },
      shown?.spots.map((spot) => spotPin(spot, inPixels(spot.at), players)),
      asked && ring(inPixels(asked.at), Math.max(...size)),
    ),
  );
}

/** @typedef {(width: number, height: number) => unknown} OnSize */

/** @param {MediaStream} srcObject @param {OnSize} onSize */
const video = (srcObject, onSize) =>
  h("video", {
    srcObject,
    autoplay: true,
    muted: true,
    playsInline: true,
    "aria-hidden": true,
    onResize: ({ currentTarget }) => onSize(currentTarget.videoWidth, currentTarget.videoHeight),
  });

/** @param {{gameId: string, onSize: OnSize}} props */
function Snapshot({ gameId, onSize }) {
  const [askedAt, setAskedAt] = useState(Date.now);
  const ref = useRef(/** @type {HTMLImageElement | null} */ (null));
  useEffect(() => {
    const timer = setInterval(() => ref.current?.complete && !document.hidden && setAskedAt(Date.now), SNAPSHOT_GAP_MS);
    return () => clearInterval(timer);
  }, []);
  return h("img", {
    ref,
    src: `${videoPath(gameId)}/picture.jpg?${askedAt}`,
    alt: "",
    onLoad: ({ currentTarget }) => onSize(currentTarget.naturalWidth, currentTarget.naturalHeight),
  });
}

/** @param {Spot} spot @param {number[]} at @param {BadgedPlayer[]} players */
function spotPin(spot, at, players) {
  const owner = players.find((player) => player.id === spot.player);
  if (owner) return pin(at, ".owned", spot.cards ?? owner.label, inkOf(owner));
  return pin(at, spot.dutch ? ".pile" : ".asked", spot.cards ?? "?");
}

/** @param {number[]} at @param {number} longSide */
function ring([cx, cy], longSide) {
  return ["halo", "ring"].map((part) => h(`circle.${part}`, { cx, cy, r: longSide * RING_RADIUS_SHARE }));
}
