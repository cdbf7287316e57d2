// A guest's own view: they pick their name once, and then see and enter only their own numbers, round after round.

import { get } from "../api.js";
import { keepFresh } from "../changes.js";
import { followCurrentGame } from "../current.js";
import { h } from "../html.js";
import { recall, remember } from "../memory.js";
import { gameLink, guestLink, moveOn } from "../navigation.js";
import { badge, inkOf, withBadges } from "../parts/badges.js";
import { roundToCorrect, settledWinner } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { mark, pointsRange, rangeNote } from "../provisional/marks.js";
import { isAsking, Question } from "../provisional/question.js";
import { ownerButtons } from "../review/answers.js";
import { PARTS } from "../review/cells.js";
import { OpenRound } from "../review/round.js";
import { Scores } from "../review/scores.js";
import { oneAtATime } from "../turns.js";
import { computed, signal } from "../vendor/preact.js";
import { liveFilmed } from "../video/filmed.js";
import { errorText, number, signed, t } from "../words.js";

/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Game } from "../types.js" */

// A name, not an id, so that the guest is known again in a rematch and on another evening.
const GUEST = "guest";

/** @type {import("../navigation.js").Screen} */
export async function guestScreen(visit, gameId) {
  const chosen = signal(recall(GUEST));
  const entering = signal(/** @type {{player: string, round: OpenRound} | null} */ (null));
  let entry = new AbortController();
  const inTurn = oneAtATime();

  /** Opens the next round, whenever there is another or the guest is another. */
  const enter = () =>
    inTurn(async () => {
      /** @type {Game} */
      const game = await get(`/internal/games/${gameId}`);
      const me = game.players.find(({ name, status }) => name === chosen.value && status === "playing");
      const player = game.winner ? undefined : me?.id;
      if (entering.value?.player === player && !entering.value?.round.draft.outcome) return;
      entry.abort();
      [entry, entering.value] = [new AbortController(), null];
      if (player && !visit.aborted)
        entering.value = { player, round: await OpenRound.open(entry.signal, gameId, null) };
    });

  /** @param {string | null} name */
  function choose(name) {
    remember(GUEST, name);
    chosen.value = name;
    return enter();
  }

  /** @param {Game | null} current */
  function leave(current) {
    const { player, round } = entering.value ?? {};
    const hasEntered = player && round && PARTS.some((part) => player in round.draft.review[part]);
    if (hasEntered && !round.draft.outcome) notify(t("guest.left-behind", { n: round.number }), { stay: true });
    moveOn(current ? guestLink(current) : "#/");
  }

  const isClosed = computed(() => Boolean(entering.value?.round.draft.outcome));
  visit.addEventListener("abort", () => entry.abort());
  visit.addEventListener(
    "abort",
    isClosed.subscribe((closed) => closed && enter()),
  );
  await followCurrentGame(visit, gameId, leave);
  const [filmed] = await Promise.all([liveFilmed(visit, gameId), keepFresh(visit, enter)]);

  return () => {
    const { game, scene } = filmed.value;
    const players = withBadges(game.players).filter((player) => player.status !== "left");
    const me = players.find((player) => player.name === chosen.value);
    if (!me) return h("div.narrow.column.guest", h("div", namePicker(players, choose)));
    // A number that is typed now would be taken for the next round's.
    const hidden = isAsking(filmed.value, me.id) && !scene?.under_way;
    const sitsOut = me.status !== "playing" && !game.winner;
    return h(
      "div.narrow.column.guest",
      h("div", standing(game, me)),
      h(Question, { filmed: filmed.value, only: me.id }),
      h(
        "div.column",
        { hidden },
        sitsOut && h("p.banner", t("guest.sitting-out")),
        entering.value?.player === me.id && ownNumbers(entering.value.round, me.id),
      ),
      h(
        "div.column",
        pastRounds(game, me),
        links(game, me, () => choose(null)),
      ),
    );
  };
}

/** @param {BadgedPlayer[]} players @param {(name: string) => unknown} choose */
function namePicker(players, choose) {
  /** @param {string} id */
  const pick = (id) => choose(players.filter((player) => player.id === id)[0].name);
  return h("section.panel", h("h1", t("guest.who")), h("p.hint", t("guest.hint")), ownerButtons(players, null, pick));
}

/** @param {Game} game @param {BadgedPlayer} me */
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
    { style: inkOf(me) },
    badge(me),
    h("div", h("h1.name", me.name), h("p", state)),
    won && icon("trophy"),
    h("p.total", h("span.unseen", t("guest.total")), number(me.total), mark(me.total_range), rangeNote(me.total_range)),
  );
}

/** @param {OpenRound} round @param {string} player */
function ownNumbers(round, player) {
  const { trouble, unsent } = round.draft;
  const isDone = !unsent && round.sheet.rows.some((row) => row.id === player && row.points !== null);
  return [
    h("h2", t("round.title", { n: round.number })),
    h(Scores, { key: round.draft.id, round, only: player }),
    h(
      "div",
      { role: "status" },
      trouble
        ? h("p.banner.bad", icon("warning"), `${errorText(trouble)} ${t("round.kept")}`)
        : isDone && h("p.banner.good", icon("check"), t("guest.sent")),
    ),
  ];
}

/** @param {Game} game @param {BadgedPlayer} me */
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
            h("b", signed(score.points), mark(pointsRange(score))),
            rangeNote(pointsRange(score)),
          ),
        ),
    );
  return lines.length > 0 && h("ul.panel.past-rounds", { "aria-label": t("guest.past") }, lines);
}

/** @param {Game} game @param {BadgedPlayer} me @param {() => unknown} forget */
function links(game, me, forget) {
  return h(
    "div.quiet-actions",
    h("button.link", { onClick: forget }, t("guest.not-me", { name: me.name })),
    h("a.link", { href: gameLink(game) }, t("guest.everyone")),
  );
}
