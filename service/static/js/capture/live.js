// A still from the live camera.

import { h } from "../html.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { causeOf, openStream, stopStream } from "../video/camera.js";
import { capture } from "../video/capture.js";
import { t } from "../words.js";

const JPEG_QUALITY = 0.92;
const SHARPEST = { width: { ideal: 4096 }, height: { ideal: 3072 } };

/** @param {import("./sources.js").Use} use @param {() => void} otherWay */
export async function liveStill(use, otherWay) {
  // Opening the camera again would take it from the watching.
  const watching = capture.stream;
  const opening = watching ? Promise.resolve(watching) : openStream(SHARPEST);
  const answer = await openDialog(t("photo.take"), (close) => h(Viewfinder, { opening, close }));
  if (!watching) opening.then(stopStream, () => {});
  if (answer === "other") otherWay();
  else if (answer) await use([answer]);
}

/** @param {{opening: Promise<MediaStream>, close: (answer: File | "other") => void}} props */
function Viewfinder({ opening, close }) {
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  const shutter = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const [isReady, setReady] = useState(false);
  const [fault, setFault] = useState(/** @type {string | null} */ (null));
  useLayoutEffect(() => {
    opening.then(
      (stream) => {
        if (video.current) video.current.srcObject = stream;
        stream.getVideoTracks()[0].addEventListener("ended", () => setFault("missing"));
      },
      (error) => setFault(causeOf(error)),
    );
  }, [opening]);
  useLayoutEffect(() => shutter.current?.focus(), [isReady]);
  const shoot = once(async () => video.current && close(await frameOf(video.current)));
  return [
    !fault &&
      h("video.viewfinder", {
        ref: video,
        autoplay: true,
        playsinline: true,
        muted: true,
        "aria-label": t("camera.view"),
        onLoadedData: () => setReady(true),
      }),
    h(
      "div",
      { role: "status" },
      fault
        ? h("p.banner.bad", icon("warning"), t(`camera.${fault}`))
        : !isReady && h("p.banner", h("span.spinner"), t("camera.opening")),
    ),
    h(
      "div.pair",
      h("button.button", { onClick: () => close("other") }, icon("image"), t("camera.other")),
      h(
        "button.button.primary",
        { ref: shutter, disabled: !isReady || Boolean(fault), onClick: shoot },
        icon("camera"),
        t("camera.shoot"),
      ),
    ),
  ];
}

/** @param {HTMLVideoElement} video */
async function frameOf(video) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: video.videoWidth,
    height: video.videoHeight,
  });
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  return new File([jpeg], "camera.jpg", { type: "image/jpeg" });
}
