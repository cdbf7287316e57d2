// A guest's own view: they pick their name once, and then see and enter only their own numbers, round after round.

import { get } from "../api.js";
import { keepFresh } from "../changes.js";
import { followCurrentGame } from "../current.js";
import { h, island, redraw, whenChanged } from "../dom.js";
import { h as html } from "../html.js";
import { recall, remember } from "../memory.js";
import { gameLink, guestLink, moveOn } from "../navigation.js";
import { badge, inkOf, withBadges } from "../parts/badges.js";
import { roundToCorrect, settledWinner } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { mark, pointsRange, rangeNote } from "../provisional/marks.js";
import { Question } from "../provisional/question.js";
import { ownerButtons } from "../review/answers.js";
import { PARTS } from "../review/cells.js";
import { OpenRound } from "../review/round.js";
import { scoresPanel } from "../review/scores.js";
import { oneAtATime } from "../turns.js";
import { filmedGame } from "../video/filmed.js";
import { errorText, number, signed, t } from "../words.js";

/** @typedef {import("../types.js").Game} Game */

// A name, not an id, so that the guest is known again in a rematch and on another evening.
const GUEST = "guest";

/** @type {import("../navigation.js").Screen} */
export async function guestScreen(signal, gameId) {
  const [top, entry, history] = [h("div"), h("div.column"), h("div.column")];
  const [drawTop, drawHistory] = [whenChanged(top), whenChanged(history)];
  /** @type {{visit: AbortController, player: string, round: OpenRound} | null} */
  let entering = null;
  /** @type {Game} */
  let game;
  let scene;
  let chosen = recall(GUEST);
  const inTurn = oneAtATime();
  const question = island((filmed) =>
    html(Question, { filmed, only: game.players.find(({ name }) => name === chosen)?.id ?? "nobody" }),
  );

  async function choose(name) {
    remember(GUEST, name);
    chosen = name;
    await inTurn(show);
  }

  function ask() {
    question.update({ game, scene });
    // A number that is typed now would be taken for the next round's.
    entry.hidden = !question.element.hidden && !scene?.under_way;
  }

  async function show() {
    const players = withBadges(game.players).filter((player) => player.status !== "left");
    const me = players.find((player) => player.name === chosen);
    drawTop([me, game.revision], () => (me ? standing(game, me) : namePicker(players, choose)));
    drawHistory([me, game.rounds], () => me && [pastRounds(game, me), links(game, me, () => choose(null))]);
    ask();
    const player = me?.status === "playing" && !game.winner ? me.id : null;
    if (entering && entering.player === player && !entering.round.draft.outcome) return;
    entering?.visit.abort();
    entering = null;
    redraw(entry, me && !player && !game.winner && h("p.banner", t("guest.sitting-out")));
    if (!player) return;
    const visit = new AbortController();
    signal.addEventListener("abort", () => visit.abort(), { signal: visit.signal });
    const round = await OpenRound.open(visit.signal, gameId, null);
    entering = { visit, player, round };
    round.draft.addEventListener("closed", refresh, { signal: visit.signal });
    redraw(entry, ownNumbers(visit.signal, round, player));
  }

  async function refresh() {
    game = await get(`/internal/games/${gameId}`);
    await inTurn(show);
  }

  /** @param {Game | null} current */
  function leave(current) {
    const { player, round } = entering ?? {};
    const hasEntered = player && round && PARTS.some((part) => player in round.draft.review[part]);
    if (hasEntered && !round.draft.outcome) notify(t("guest.left-behind", { n: round.number }), { stay: true });
    moveOn(current ? guestLink(current) : "#/");
  }

  await followCurrentGame(signal, gameId, leave);
  await keepFresh(signal, refresh);
  await filmedGame(signal, gameId, (filmed) => {
    scene = filmed.scene;
    ask();
  });
  return h("div.narrow.column.guest", top, question.element, entry, history);
}

function namePicker(players, choose) {
  const pick = (id) => choose(players.find((player) => player.id === id).name);
  return h("section.panel", h("h1", t("guest.who")), h("p.hint", t("guest.hint")), ownerButtons(players, null, pick));
}

/** @param {Game} game */
function standing(game, me) {
  const [winner, toCorrect] = [settledWinner(game), roundToCorrect(game)];
  const won = winner !== null && [me.name, me.team].includes(winner);
  const team = game.teams.find(({ name }) => name === me.team);
  const aim = game.rules.rounds
    ? t("guest.rounds", { n: game.rounds.length, total: game.rules.rounds })
    : t("guest.to-go", { n: Math.max(game.target - (team ?? me).total, 0) });
  const state =
    (toCorrect && t("sheet.correction", { n: toCorrect.number })) ||
    (winner && t(won ? "guest.won" : "guest.over", { name: winner })) ||
    (game.undecided && t("provisional.undecided")) ||
    (game.tied ? t("sheet.tie") : aim);
  return h(
    "section.panel.standing",
    inkOf(me),
    badge(me),
    h("div", h("h1.name", me.name), h("p", state)),
    won && icon("trophy"),
    h("p.total", h("span.unseen", t("guest.total")), number(me.total), mark(me.total_range), rangeNote(me.total_range)),
  );
}

/** @param {AbortSignal} signal @param {OpenRound} round @param {string} player */
function ownNumbers(signal, round, player) {
  const [title, status] = [h("h2"), h("div", { role: "status" })];
  const [scores, drawStatus] = [scoresPanel(round, player), whenChanged(status)];

  function update() {
    const { trouble, unsent } = round.draft;
    const done = !unsent && round.sheet.rows.some((row) => row.id === player && row.points !== null);
    title.textContent = t("round.title", { n: round.number });
    scores.update();
    drawStatus([trouble?.code, done], () => {
      if (trouble) return h("p.banner.bad", icon("warning"), `${errorText(trouble)} ${t("round.kept")}`);
      return done && h("p.banner.good", icon("check"), t("guest.sent"));
    });
  }

  round.addEventListener("change", update, { signal });
  update();
  return [title, scores.element, status];
}

/** @param {Game} game */
function pastRounds(game, me) {
  const lines = [...game.rounds]
    .reverse()
    .flatMap((round) =>
      round.scores
        .filter((score) => score.name === me.name)
        .map((score) =>
          h(
            "li",
            h("span", t("round.title", { n: round.number })),
            h("small", !score.points_only && t("guest.counts", { centre: score.centre, left: score.blitz_left })),
            rangeNote(pointsRange(score)),
            h("b", signed(score.points), mark(pointsRange(score))),
          ),
        ),
    );
  return lines.length > 0 && h("ul.panel.past-rounds", { "aria-label": t("guest.past") }, lines);
}

/** @param {Game} game */
function links(game, me, forget) {
  return h(
    "div.quiet-actions",
    h("button.link", { onclick: forget }, t("guest.not-me", { name: me.name })),
    h("a.link", { href: gameLink(game) }, t("guest.everyone")),
  );
}
