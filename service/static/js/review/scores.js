// Each player's numbers for the round. Rows change in place, so that typing is never interrupted.

import { h, whenChanged } from "../dom.js";
import { badge } from "../parts/badges.js";
import { choices, range } from "../parts/controls.js";
import { signed, t } from "../words.js";
import { BLITZ_PILE_SIZE, scoreOf } from "./counts.js";

export function scoresPanel(draft, ...extras) {
  const list = h("div.score-rows");
  const element = h(
    "section.panel.scores",
    { tabindex: -1, "aria-labelledby": "scores-title" },
    h("h2", { id: "scores-title" }, t("scores.title")),
    list,
    extras,
  );
  const draw = whenChanged(list);
  let rows = [];

  function update(players) {
    draw(players, () => {
      rows = players.map((player) => scoreRow(draft, player));
      return rows.map((row) => row.element);
    });
    for (const row of rows) row.update();
  }

  return { element, update };
}

function scoreRow(draft, player) {
  const { id, name } = player;
  const type = (part, value) =>
    draft.edit((review) => {
      if (value === null) delete review[part][id];
      else review[part][id] = value;
    });
  let typing = false;
  const centre = h("input", {
    inputmode: "numeric",
    maxlength: 2,
    autocomplete: "off",
    placeholder: "–",
    "aria-label": t("scores.centre-of", { name }),
    onfocus: () => centre.select(),
    oninput: () => {
      typing = true;
      centre.value = centre.value.replace(/\D/g, "");
      type("centre", centre.value === "" ? null : Number(centre.value));
    },
    onblur: () => {
      typing = false;
      update();
    },
  });
  // A tap on the number that the photo shows goes back to following the photo.
  const tapLeft = (value) => type("blitz_left", value === scoreOf(draft.review, id).left.seen ? null : value);
  const keys = choices(
    `left-${id}`,
    range(0, BLITZ_PILE_SIZE).map((count) => [count, count]),
    null,
    tapLeft,
  );
  const [points, remarks] = [h("b"), h("div.remarks")];
  const drawRemarks = whenChanged(remarks);
  const element = h(
    "div.score-row",
    { role: "group", "aria-label": name, "data-player": id },
    h(
      "div.score-head",
      badge(player),
      h("span.name", name),
      h("label.centre", h("small", t("scores.centre")), centre),
      h("output.points", { "aria-label": t("scores.points-of", { name }) }, h("small", t("scores.points")), points),
    ),
    h(
      "div.keys",
      { role: "radiogroup", "aria-label": t("scores.left-of", { name }) },
      h("small", t("scores.left")),
      keys,
    ),
    remarks,
  );

  function update() {
    const score = scoreOf(draft.review, id);
    const text = String(score.centre.value ?? "");
    if (centre.value !== text && !(typing && centre.value === "")) centre.value = text;
    centre.setAttribute("aria-invalid", !score.possible);
    keys.forEach((key, count) => {
      key.firstChild.checked = count === score.left.value;
    });
    const shown = score.points === null ? "–" : signed(score.points);
    if (points.textContent !== shown) points.textContent = shown;
    const overruled = [
      ["centre", score.centre],
      ["blitz_left", score.left],
    ].filter(([, count]) => count.seen !== null && count.seen !== count.value);
    drawRemarks([score.possible, overruled.map(([part, count]) => [part, count.seen])], () => [
      !score.possible && h("p.fault", t("scores.impossible", { name })),
      overruled.map(([part, count]) =>
        h("button.link", { onclick: () => type(part, null) }, t(`scores.use-${part}`, { n: count.seen })),
      ),
    ]);
  }

  return { element, update };
}
