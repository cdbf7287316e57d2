// The score sheet of one game, which follows what any device does to it.

import { call, get, poll } from "../api.js";
import { addressOf, post, restored, waiting } from "../capture/outbox.js";
import { acceptDropAndPaste, chooseFiles, takePhoto } from "../capture/sources.js";
import { h, whenChanged } from "../dom.js";
import { gameLink, go, moveOn, roundLink, videoLink } from "../navigation.js";
import { badge, dressed, inkOf } from "../parts/badges.js";
import { raceChart } from "../parts/chart.js";
import { once, titleBar } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { showJoining } from "../parts/joining.js";
import { announce, notify } from "../parts/notices.js";
import { spreadingGuide } from "../parts/spreading.js";
import { agreementNote } from "../review/agreement.js";
import { lastVideoWay, lastWay, rememberWay } from "../video/memory.js";
import { rig } from "../video/rig.js";
import { errorText, number, signed, t } from "../words.js";
import { playAgain } from "./setup.js";

const changes = new EventTarget();

/** Takes a round off the sheet, and offers to put it back. */
export async function removeRound(game, round) {
  const path = `/internal/games/${game.id}/rounds/${round.id}`;
  const changed = () => changes.dispatchEvent(new Event("change"));
  await call("DELETE", `${path}?revision=${round.revision}`);
  changed();
  const run = () => call("POST", `${path}/restore`).then(changed);
  notify(t("sheet.removed", { n: round.number }), { action: { label: t("sheet.restore"), run } });
}

export async function sheetScreen(signal, gameId) {
  const path = `/internal/games/${gameId}`;
  let [game, agreement] = await Promise.all([get(path), get(`${path}/agreement`), restored]);
  const [status, body, heading] = [h("div.progress", { role: "status" }), h("div"), h("span")];
  const [drawStatus, drawBody] = [whenChanged(status), whenChanged(body)];

  const send = (files) => {
    if (game.winner) return notify(t("sheet.over"));
    rememberWay("photo");
    post(addressOf(game), files);
    return go(roundLink(game));
  };

  function update() {
    heading.textContent = t("sheet.title", { game: t(`preset.${game.preset}`), target: game.target });
    drawBody([game, agreement], () => sheet(game, agreement, send));
    if (game.winner && rig.gameId === game.id) rig.stop();
  }

  async function refresh() {
    try {
      const fresh = await get(path);
      drawStatus(null, () => []);
      if (fresh.revision <= game.revision) return;
      [game, agreement] = [fresh, await get(`${path}/agreement`)];
      update();
      announce(game.players.map((player) => `${player.name} ${number(player.total)}`).join(", "));
    } catch (error) {
      drawStatus(error.code, () => h("p.banner.bad", icon("warning"), errorText(error)));
    }
  }

  update();
  poll(signal, refresh);
  changes.addEventListener("change", refresh, { signal });
  acceptDropAndPaste(signal, send);
  return h("div.sheet-screen", titleBar(heading, "#/", t("nav.games")), status, body);
}

function sheet(game, agreement, send) {
  const players = dressed(game.players);
  const played = game.rounds.length > 0;
  const queued = game.unsaved.filter((round) => round === null).length;
  const best = Math.max(...players.map((player) => player.total));
  return [
    game.winner &&
      h(
        "section.winner",
        icon("trophy"),
        h("h2", t("sheet.wins", { name: game.winner })),
        h("p", t("sheet.wins-with", { points: best, n: game.rounds.length })),
      ),
    !game.winner && queued > 1 && h("p.banner.spaced", icon("eye"), t("sheet.waiting", { n: queued })),
    !game.winner && best >= game.target && h("p.banner.spaced", icon("help"), t("sheet.tie")),
    h(
      "div.columns",
      h(
        "div.column",
        standings(game, players),
        played && h("section.panel", h("h2", t("sheet.chart")), raceChart(game, players)),
      ),
      h(
        "div.column",
        h(
          "section.panel",
          h("h2", t("sheet.rounds")),
          played ? roundTable(game, players) : [h("p", t("sheet.empty")), spreadingGuide()],
        ),
        agreementNote(agreement),
        moreActions(game),
      ),
    ),
    h("div.action-bar", h("div", mainActions(game, send))),
  ];
}

function standings(game, players) {
  return h(
    "ol.panel.standings",
    { "aria-label": t("sheet.standings") },
    [...players]
      .sort((a, b) => b.total - a.total)
      .map((player) =>
        h(
          player.status === "playing" ? "li" : "li.away",
          { ...inkOf(player), "--share": Math.max(0, player.total) / game.target },
          badge(player),
          h("span.name", player.name, player.status !== "playing" && h("small", t(`status.${player.status}`))),
          h("b.total", number(player.total)),
          h("span.track", { "aria-hidden": true }),
        ),
      ),
  );
}

function roundTable(game, players) {
  const cell = (score) =>
    h(
      "td",
      score
        ? [
            h(score.blitz_left ? "b" : "b.blitzed", signed(score.points)),
            h("small", `${score.centre} / ${score.blitz_left}`),
          ]
        : "–",
    );
  const row = (round) =>
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        h(
          "a.button.small",
          {
            href: roundLink(game, round),
            "aria-label": t("sheet.open", { n: round.number }),
            "data-key": round.id,
          },
          round.number,
          icon(round.photos ? "image" : "edit"),
        ),
        game.unsaved.includes(round.id) && h("small.fault", t("sheet.unsaved")),
      ),
      players.map((player) => cell(round.scores.find((score) => score.name === player.name))),
    );
  return [
    h(
      "div.scroller",
      { tabindex: 0, role: "group", "aria-label": t("sheet.rounds") },
      h(
        "table.rounds",
        h(
          "thead",
          h(
            "tr",
            h("th", { scope: "col" }, h("span.unseen", t("sheet.round"))),
            players.map((player) => h("th", { scope: "col" }, badge(player), h("small.name", player.name))),
          ),
        ),
        h("tbody", game.rounds.map(row)),
      ),
    ),
    h("p.hint", t("sheet.legend")),
    h(
      "button.button",
      { "data-key": "undo", onclick: once(() => removeRound(game, game.rounds.at(-1))) },
      icon("undo"),
      t("sheet.undo", { n: game.rounds.length }),
    ),
  ];
}

function mainActions(game, send) {
  const next = game.rounds.length + 1;
  if (game.winner)
    return h("button.button.primary.large.wide", { onclick: once(() => playAgain(game)) }, t("home.again"));
  if (game.unsaved.includes(null) || waiting(addressOf(game)).length) {
    return h("a.button.primary.large.wide", { href: roundLink(game) }, t("sheet.continue", { n: next }), icon("next"));
  }
  const [way, shoot] = [lastWay(), () => takePhoto(send)];
  return [
    h("a.button.stacked", { href: roundLink(game) }, icon("edit"), t("sheet.type")),
    h("button.button.stacked", { onclick: () => chooseFiles(send) }, icon("image"), t("sheet.upload")),
    // The way that was used last is the large button, and a photo is one tap away either way.
    way === "photo"
      ? [
          h("a.button.stacked", { href: videoLink(game, lastVideoWay()) }, icon("video"), t("sheet.video")),
          h("button.button.primary.large.wide", { onclick: shoot }, icon("camera"), t("sheet.score", { n: next })),
        ]
      : [
          h("button.button.stacked", { onclick: shoot }, icon("camera"), t("sheet.photo")),
          h(
            "a.button.primary.large.wide",
            { href: videoLink(game, way) },
            icon("video"),
            t(`sheet.${way}`, { n: next }),
          ),
        ],
  ];
}

function moreActions(game) {
  const remove = async () => {
    if (!(await confirmed(t("sheet.delete-ask"), [t("sheet.delete-hint")], t("sheet.delete"), { danger: true })))
      return;
    await call("DELETE", `/internal/games/${game.id}`);
    moveOn("#/");
  };
  return h(
    "div.panel.menu",
    h("a", { href: `${gameLink(game)}/players` }, icon("people"), t("setup.players-title")),
    h("button", { onclick: showJoining }, icon("phone"), t("join.title")),
    ["csv", "json"].map((format) =>
      h(
        "a",
        { href: `/api/games/${game.id}/export.${format}`, download: true },
        icon("download"),
        t(`sheet.${format}`),
      ),
    ),
    h("button.warn", { onclick: remove }, icon("trash"), t("sheet.delete")),
  );
}
