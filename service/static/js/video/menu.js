// What the camera's screen seldom needs: another camera, where to stand it, and stopping.

import { h } from "../html.js";
import { gameLink, moveOn } from "../navigation.js";
import { confirmed, openDialog } from "../parts/dialogs.js";
import { t } from "../words.js";
import { act, stopFilming } from "./actions.js";
import { capture } from "./capture.js";
import { takeOver } from "./steps.js";

/** From the side, on a grid of 120 by 80: what the camera sees, what holds it, and the device itself. */
const PLACES = {
  laptop: { view: "M40 30L58 66H116z", device: "M50 64H14L39 28" },
  phone: { view: "M38 26L52 66H116z", holder: "M8 66V46h30v20zM12 46V30h14v16z", device: "M24 44L37 22" },
  above: { view: "M62 14L16 66H108z", holder: "M5 66V8h44v3H8v55z", device: "M49 11h26" },
};

/** @param {import("./filmed.js").Filmed} filmed */
export async function showCameraMenu(filmed) {
  const { game, scene } = filmed;
  const [isOwn, rate] = [capture.films(game), !capture.camera.fault.value && capture.rate.value];
  const startOver = async () =>
    (await confirmed(t("video.again-ask"), [], t("video.again"), { danger: true })) && act(filmed, "again");
  const stop = async () => (await stopFilming(filmed)) && moveOn(gameLink(game));
  const chosen = await openDialog(t("video.menu"), (close) => {
    /** @param {string} key @param {() => unknown} run */
    const entry = (key, run) => h("button.button", { onClick: () => close(run) }, t(key));
    return [
      h("div.places", Object.entries(PLACES).map(drawing)),
      h("p.hint", t("placing.hint")),
      isOwn && capture.camera.devices.value.length > 0 && picker(capture.camera),
      isOwn && rate ? h("small", t("video.rate", { n: rate })) : null,
      !isOwn && entry("video.take", () => takeOver(filmed)),
      scene?.seated && entry("seat.again", () => act(filmed, "unseat")),
      scene?.under_way && entry("video.again", startOver),
      (isOwn || scene?.filming || scene?.under_way) && entry("video.stop", stop),
    ];
  });
  await chosen?.();
}

/** @param {import("./camera.js").Camera} camera */
function picker(camera) {
  return h(
    "label.field",
    t("video.camera"),
    h(
      "select",
      { value: camera.deviceId ?? "", onChange: (event) => camera.pick(event.currentTarget.value) },
      !camera.deviceId && h("option", { value: "", disabled: true }, "–"),
      camera.devices.value.map(({ deviceId, label }, index) => h("option", { value: deviceId }, label || index + 1)),
    ),
  );
}

/** @param {[string, Record<string, string>]} entry */
function drawing([place, paths]) {
  const cards = ["red", "blue", "yellow"].map((colour, at) =>
    h(`rect.face-${colour}`, { x: 66 + 12 * at, y: 62.5, width: 9, height: 3, rx: 1 }),
  );
  const parts = Object.entries(paths).map(([part, d]) => h(`path.${part}`, { d }));
  return h(
    "figure",
    h("svg", { viewBox: "0 0 120 80", "aria-hidden": true }, parts, cards, h("path.table", { d: "M2 68H118" })),
    h("figcaption", h("b", t(`place.${place}`)), h("small", t(`place.${place}-hint`))),
  );
}
