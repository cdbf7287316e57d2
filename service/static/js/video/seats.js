// Who sits where. A seat is set by tapping the picture, or from a list of the hours of a clock.

import { call } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { announce } from "../parts/notices.js";
import { t } from "../words.js";

const HOURS = 12;
const SIDES = { 12: "top", 3: "right", 6: "bottom", 9: "left" };

/** On the picture's edge. */
function placeAt(hour) {
  const angle = (2 * Math.PI * hour) / HOURS;
  const way = [Math.sin(angle), -Math.cos(angle)];
  const reach = 2 * Math.max(...way.map(Math.abs));
  return way.map((part) => Math.min(Math.max(0.5 + part / reach, 0), 1));
}

function hourAt([x, y]) {
  return (Math.round((Math.atan2(x - 0.5, 0.5 - y) * HOURS) / (2 * Math.PI)) + HOURS) % HOURS || HOURS;
}

const hourText = (hour) => t(SIDES[hour] ? `seats.${SIDES[hour]}` : "seats.hour", { n: hour });

/** `saved` are the places by player id, null for none. `onChange` is called when the screen should be redrawn. */
export function seatEditor(gameId, players, saved, onChange) {
  const places = { ...saved };
  const unseated = () => players.find((player) => !places[player.id]);
  let current = unseated() ?? players[0];
  const list = h("div.seat-rows");
  const draw = whenChanged(list);

  function seat(player, place) {
    places[player.id] = place;
    current = unseated() ?? players[(players.indexOf(player) + 1) % players.length];
    announce(`${player.name}: ${hourText(hourAt(place))}`);
    onChange();
  }

  function row(player) {
    const hour = places[player.id] && hourAt(places[player.id]);
    const choose = () => {
      current = player;
      onChange();
    };
    return h(
      "div.seat-row",
      h(
        "button.button.owner",
        { "aria-pressed": player === current, "data-key": `who-${player.id}`, onclick: choose },
        badge(player),
        h("span.name", player.name),
      ),
      h(
        "select",
        {
          "aria-label": t("seats.of", { name: player.name }),
          "data-key": `seat-${player.id}`,
          onchange: (event) => seat(player, placeAt(Number(event.target.value))),
        },
        h("option", { selected: !hour, disabled: true }, t("seats.none")),
        range(1, HOURS).map((each) => h("option", { value: each, selected: each === hour }, hourText(each))),
      ),
    );
  }

  return {
    places,
    element: list,
    tap: (place) => seat(current, place),
    isComplete: () => !unseated(),
    title: () => (unseated() ? t("seats.where", { name: current.name }) : t("seats.check")),
    update: () => draw([places, current.id], () => players.map(row)),
    save: () => call("PUT", `/internal/games/${gameId}/seats`, places),
  };
}
