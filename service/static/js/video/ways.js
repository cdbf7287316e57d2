// What each way of using the camera says and offers, step by step.
// Each gives `{title, hint, keepsHint, summary, numbers, links, buttons}`. A link or button is `[text key, run, look]`.

import { h } from "../dom.js";
import { go, moveOn, roundLink, videoLink } from "../navigation.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { explained, t } from "../words.js";
import { WAYS } from "./memory.js";
import { rig } from "./rig.js";
import { playerCounts, progress } from "./tallies.js";

const WAY_ICONS = { live: "camera", count: "cards", watch: "eye" };

const act = (action) => () => rig.act(action);

const startOver = async () =>
  (await confirmed(t("video.again-ask"), [], t("video.again"), { danger: true })) && rig.act("again");

function cardsText(key, { cards, total }) {
  return total === null ? t(key, { n: cards }) : t(`${key}-of`, { n: cards, total });
}

export function setup({ game }) {
  const lines = rig.advice?.map((doubt) => explained("placing", doubt));
  const verdict = () => {
    if (!lines) return !rig.camera.fault && h("p.banner", h("span.spinner"), t("placing.looking"));
    if (!lines.length) return h("p.banner.good", icon("check"), t("placing.good"));
    return lines.map((line) => h("p.banner", icon("warning"), line));
  };
  return {
    title: t("placing.title"),
    hint: t("placing.hint"),
    summary: lines && (lines.join(" ") || t("placing.good")),
    numbers: verdict(),
    extra: () => wayMenu(game),
  };
}

function wayMenu(game) {
  return h(
    "nav.panel.menu.ways",
    { "aria-label": t("video.ways") },
    WAYS.map((way) =>
      h(
        "a",
        { href: videoLink(game, way) },
        icon(WAY_ICONS[way]),
        h("span", h("b", t(`way.${way}-title`)), h("small", t(`way.${way}-hint`))),
        icon("next"),
      ),
    ),
  );
}

export function live({ game, players, scene }) {
  const { taken } = scene;
  const showsBacks = Object.keys(scene.counts).length > 0;
  const found = showsBacks
    ? cardsText("live.found", scene)
    : `${t("piles.piles", { n: scene.spots.length })}, ${t("piles.cards", { n: scene.cards })}`;
  // Piles that have been taken are only being turned over, and their count falls.
  const counting = showsBacks || (scene.step === "piles" && scene.cards > 0);
  const notes = Object.entries(taken).map(([kind, n]) => t(`live.taken-${kind}`, { n }));
  return {
    title: t(`live.${scene.step}`),
    hint: t(`live.${scene.step}-hint`),
    keepsHint: !counting,
    summary: [counting && `${found}.`, ...notes].filter(Boolean).join(" "),
    numbers: [
      counting && progress(found, scene.cards, showsBacks ? scene.total : null),
      showsBacks && playerCounts(players, scene),
      notes.map((note) => h("p.banner.good", icon("check"), note)),
    ],
    links: notes.length ? [["live.again", act("again")]] : [],
    buttons: [["video.review", () => moveOn(roundLink(game)), "backs" in taken ? ".primary" : ""]],
  };
}

export function count({ players, scene }) {
  const step = scene.step === "centre" ? "centre" : "blitz";
  const counted = cardsText("count.counted", scene);
  const skip = ["count.skip", act("skip"), scene.cards ? "" : ".primary"];
  const done = ["count.done", act("done"), scene.cards ? ".primary" : ""];
  return {
    title: t(`count.${step}`),
    hint: t(`count.${step}-hint`),
    summary: counted,
    numbers: [
      progress(counted, scene.cards, scene.total),
      playerCounts(players, scene),
      step === "centre" && scene.total === null && h("p.hint", t("count.no-total")),
      "backs" in scene.taken && h("p.banner.good", icon("check"), t("live.taken-backs", { n: scene.taken.backs })),
    ],
    links: scene.cards ? [["video.again", startOver]] : [],
    buttons: step === "centre" ? [done] : [skip, done],
  };
}

export function watch({ game, players, scene, editSeats, stop }) {
  const waiting = game.unsaved.includes(null) ? [["watch.review", () => go(roundLink(game)), ""]] : [];
  const links = [
    ["seats.change", editSeats],
    ["watch.stop", stop],
  ];
  if (scene.step === "called") {
    return {
      title: t("watch.called"),
      hint: t("watch.called-hint"),
      summary: t("watch.called-hint"),
      links: [["watch.play-on", act("play-on")], ["watch.cleared", act("again")], ...links],
      buttons: waiting.map(([key, run]) => [key, run, ".primary"]),
    };
  }
  const piles = [...scene.spots].sort((a, b) => a.colour.localeCompare(b.colour));
  return {
    title: t("watch.playing"),
    hint: t("watch.playing-hint"),
    summary: players.map((player) => `${player.name} ${scene.counts[player.id] ?? 0}`).join(", "),
    numbers: [
      playerCounts(players, scene),
      piles.length > 0 &&
        h(
          "div.pile-row",
          { role: "list", "aria-label": t("kind.piles") },
          piles.map(({ colour, cards }) =>
            h(`span.pile-card.face-${colour}`, { role: "listitem" }, h("span.unseen", t(`colour.${colour}`)), cards),
          ),
        ),
    ],
    links: scene.cards ? [["video.again", startOver], ...links] : links,
    buttons: [...waiting, ["watch.blitz", act("blitz"), ".gold"]],
  };
}
