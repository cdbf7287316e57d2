// What the camera's screen seldom needs: another camera, where to stand it, and stopping.

import { h, svg } from "../dom.js";
import { gameLink, moveOn } from "../navigation.js";
import { confirmed, openDialog } from "../parts/dialogs.js";
import { t } from "../words.js";
import { act, stopFilming } from "./actions.js";
import { capture } from "./capture.js";
import { takeOver } from "./steps.js";

/** From the side, on a grid of 120 by 80: what the camera sees, what holds it, and the device itself. */
const PLACES = {
  laptop: { view: "M40 30L58 66H116z", holder: "", device: "M50 64H14L39 28" },
  phone: { view: "M38 26L52 66H116z", holder: "M8 66V46h30v20zM12 46V30h14v16z", device: "M24 44L37 22" },
  above: { view: "M62 14L16 66H108z", holder: "M5 66V8h44v3H8v55z", device: "M49 11h26" },
};

/** @param {import("./filmed.js").Filmed} filmed */
export async function showCameraMenu(filmed) {
  const { game, scene } = filmed;
  const isOwn = capture.gameId === game.id;
  const startOver = async () =>
    (await confirmed(t("video.again-ask"), [], t("video.again"), { danger: true })) && act(filmed, "again");
  const stop = async () => (await stopFilming(filmed)) && moveOn(gameLink(game));
  const chosen = await openDialog(t("video.menu"), (close) => {
    const entry = (key, run) => h("button.button", { onclick: () => close(run) }, t(key));
    return [
      h("div.places", Object.keys(PLACES).map(drawing)),
      h("p.hint", t("placing.hint")),
      isOwn && capture.camera.devices.length > 0 && picker(capture.camera),
      isOwn && capture.rate && h("small", t("video.rate", { n: capture.rate })),
      !isOwn && entry("video.take", () => takeOver(filmed)),
      scene?.seated && entry("seat.again", () => act(filmed, "unseat")),
      scene?.under_way && entry("video.again", startOver),
      (isOwn || scene?.filming || scene?.under_way) && entry("video.stop", stop),
    ];
  });
  await chosen?.();
}

function picker(camera) {
  return h(
    "label.field",
    t("video.camera"),
    h(
      "select",
      { onchange: (event) => camera.pick(event.target.value) },
      !camera.deviceId && h("option", { selected: true, disabled: true }, "–"),
      camera.devices.map(({ deviceId, label }, index) =>
        h("option", { value: deviceId, selected: deviceId === camera.deviceId }, label || index + 1),
      ),
    ),
  );
}

function drawing(place) {
  const cards = [
    ["red", 66],
    ["blue", 78],
    ["yellow", 90],
  ].map(([colour, x]) => svg(`rect.face-${colour}`, { x, y: 62.5, width: 9, height: 3, rx: 1 }));
  const parts = Object.entries(PLACES[place]).map(([part, d]) => d && svg(`path.${part}`, { d }));
  return h(
    "figure",
    svg("svg", { viewBox: "0 0 120 80", "aria-hidden": true }, parts, cards, svg("path.table", { d: "M2 68H118" })),
    h("figcaption", h("b", t(`place.${place}`)), h("small", t(`place.${place}-hint`))),
  );
}
