// What the camera's screen says and offers at each step of a round.

import { h } from "../dom.js";
import { moveOn, roundLink } from "../navigation.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";
import { act } from "./actions.js";
import { clipPlayer } from "./clip.js";
import { playerCounts, progress } from "./tallies.js";

/**
 * @typedef {{key: string, run: (() => unknown) | false, look?: string}} Control A button is disabled without `run`.
 * @typedef {object} View
 * @property {string} title
 * @property {string} hint
 * @property {string} [summary] For screen readers.
 * @property {unknown} [facts] `body` is drawn again when they change.
 * @property {() => import("../dom.js").Content} [body]
 * @property {unknown[]} [leftovers] The players who can tap in their Blitz cards left.
 * @property {Control[]} [links]
 * @property {Control} [button]
 */

/** @returns {View} */
export function stepView(filmed, players) {
  if (filmed.scene.seat) return seat(filmed, players);
  if (filmed.scene.way === "live") return reading(filmed, players);
  return following(filmed, players);
}

function cardsText(key, { cards, total }) {
  return total === null ? t(key, { n: cards }) : t(`${key}-of`, { n: cards, total });
}

function following(filmed, players) {
  const { scene } = filmed;
  const { step, way } = scene;
  const startOver = async () =>
    (await confirmed(t("video.again-ask"), [], t("video.again"), { danger: true })) && act(filmed, "again");
  const isSorting = step === "sorting" || (way === "count" && step !== "leftovers");
  const words = way === "count" && isSorting ? "step.count" : step === "deal" ? `step.${way}` : `step.${step}`;
  const counted = cardsText("count.counted", { cards: scene.sorted_cards, total: scene.total });
  return {
    title: t(words),
    hint: t(`${words}-hint`),
    summary: players.map((player) => `${player.name} ${scene.counts[player.id] ?? 0}`).join(", "),
    facts: [step, scene.counts, scene.left, scene.unseen, scene.cards, counted],
    body: () => [
      isSorting && progress(counted, scene.sorted_cards, scene.total),
      step !== "leftovers" && playerCounts(players, scene),
    ],
    leftovers: players.filter(({ id }) => scene.unseen.includes(id)),
    links: [
      scene.under_way && { key: "video.again", run: startOver },
      scene.seated && { key: "seat.again", run: () => act(filmed, "unseat") },
    ].filter(Boolean),
    button: endButton(filmed),
  };
}

/** There is always one, and each step's has its own key, so that a double tap can't end two steps. */
function endButton(filmed) {
  const { way, step, under_way, behind_s } = filmed.scene;
  const run = (action) => (under_way || behind_s > 0) && (() => act(filmed, action));
  if (step === "leftovers") return { key: "video.end-round", run: run("end"), look: ".primary" };
  if (way === "count") return { key: "count.done", run: run("next"), look: ".primary" };
  if (step === "deal" || step === "play") return { key: "video.blitz", run: run("end"), look: ".gold" };
  return { key: "video.score-now", run: run("end"), look: ".primary" };
}

function seat(filmed, players) {
  const { game, scene } = filmed;
  const answer = (player, ...content) =>
    h(
      "button.button",
      {
        "data-key": `seat-${scene.seat.degrees}-${player}`,
        onclick: once(() => act(filmed, "seat", { player, degrees: scene.seat.degrees })),
      },
      content,
    );
  const offered = scene.seat.players.map((id) => players.find((player) => player.id === id)).filter(Boolean);
  return {
    title: t("seat.who"),
    hint: t("seat.hint"),
    summary: t("seat.who"),
    facts: [scene.seat.degrees, scene.seat.players],
    body: () => [
      h(
        "div.pair",
        offered.map((player) => answer(player.id, badge(player), h("span.name", player.name))),
        answer(null, t("seat.nobody")),
      ),
      clipPlayer(game.id, scene.seat.moment),
    ],
  };
}

function reading(filmed, players) {
  const { game, scene } = filmed;
  const showsBacks = Object.keys(scene.counts).length > 0;
  const found = showsBacks
    ? cardsText("live.found", scene)
    : `${t("piles.piles", { n: scene.spots.length })}, ${t("piles.cards", { n: scene.cards })}`;
  // Piles that have been taken are only being turned over, and their count falls.
  const counting = showsBacks || (scene.step === "piles" && scene.cards > 0);
  const notes = Object.entries(scene.taken).map(([kind, n]) => t(`live.taken-${kind}`, { n }));
  const isOld = scene.alerts.some(({ code }) => code === "old-cards");
  return {
    title: t(`live.${scene.step}`),
    hint: t(`live.${scene.step}-hint`),
    summary: [counting && `${found}.`, ...notes].filter(Boolean).join(" "),
    facts: [counting && found, scene.counts, notes],
    body: () => [
      counting && progress(found, scene.cards, showsBacks ? scene.total : null),
      showsBacks && playerCounts(players, scene),
      notes.map((note) => h("p.banner.good", icon("check"), note)),
    ],
    links: [
      isOld && { key: "live.not-old", run: () => act(filmed, "take") },
      notes.length > 0 && { key: "live.again", run: () => act(filmed, "again") },
    ].filter(Boolean),
    button: { key: "video.review", run: () => moveOn(roundLink(game)), look: "backs" in scene.taken ? ".primary" : "" },
  };
}
