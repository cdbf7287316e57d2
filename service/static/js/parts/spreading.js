// The picture of how to turn the piles over and spread them.

import { h } from "../html.js";
import { t } from "../words.js";

const ROWS = [
  ["green-pump", "red-carriage", "blue-plow", "green-pump", "yellow-pail"],
  ["yellow-pail", "blue-plow", "green-pump", "red-carriage"],
];

/** @param {number} x @param {number} y @param {string} kind */
const card = (x, y, kind) => h(`rect.${kind}`, { x, y, width: 38, height: 54, rx: 4 });

/** @param {number} x @param {number} y @param {string} deck */
function back(x, y, deck) {
  return [
    card(x, y, "paper"),
    h("image", { href: `/static/decks/${deck}.png`, x: x + 2, y: y + 2, width: 34, height: 50 }),
  ];
}

/** @param {number} y @param {string} colour @param {number} height */
function pile(y, colour, height) {
  return h(
    `g.face-${colour}`,
    [6, 3, 0].map((shift) => card(16 + shift, y + shift / 2, "face")),
    h("circle.medallion", { cx: 35, cy: y + 34, r: 10 }),
    h("text", { x: 35, y: y + 18 }, height),
  );
}

/** @param {number} y @param {string} path */
function arrow(y, path) {
  return h("path.arrow", { d: path, transform: `translate(0 ${y})` });
}

export function spreadingGuide() {
  const rows = ROWS.map((decks, row) => {
    const y = 14 + row * 68;
    return [
      pile(y, row ? "blue" : "red", decks.length),
      arrow(y, "M68 32q13-22 28-2m1-9l-1 9-9-2"),
      [6, 3].map((shift) => card(105 + shift, y + shift / 2, "paper")),
      back(105, y, decks[0]),
      arrow(y, "M157 28h24m-7-7l7 7-7 7"),
      decks.map((deck, place) => back(190 + place * 25, y, deck)).reverse(),
    ];
  });
  return h(
    "figure.guide",
    h("svg", { viewBox: "0 0 344 152", "aria-hidden": true }, rows),
    h(
      "figcaption",
      h(
        "ol",
        ["turn", "slide", "shoot"].map((step) => h("li", t(`guide.${step}`))),
      ),
    ),
  );
}
