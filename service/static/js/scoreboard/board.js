// The scoreboard, for a television and for the camera's screen. Nothing that is drawn here changes the game.

import { feed } from "../changes.js";
import { followCurrentGame } from "../current.js";
import { h, whenChanged } from "../dom.js";
import { listen } from "../events.js";
import { boardLink, gameLink, moveOn } from "../navigation.js";
import { withBadges } from "../parts/badges.js";
import { raceChart } from "../parts/chart.js";
import { roundToCorrect, settledWinner } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { announce, notify } from "../parts/notices.js";
import { questionPart } from "../provisional/question.js";
import { slidingPart } from "../provisional/sliding.js";
import { clipPlayer } from "../video/clip.js";
import { filmedGame, questionText, roundNumber } from "../video/filmed.js";
import { keepAwake } from "../video/wake.js";
import { errorText, t } from "../words.js";
import { canSpeak, isAnnouncing, say, setAnnouncing, wordsFor } from "./announcer.js";
import { blitzCall, celebration, roundReveal } from "./reveal.js";
import { boardRows } from "./rows.js";
import { news } from "./standings.js";

const BLITZ_SHOWN_MS = 2000;
const REVEAL_SHOWN_MS = 15_000;
/** The last round is told before its winner is, at the pace of `.reveal li` in the style sheet. */
const REVEAL_TURN_MS = 800;
const RESTING_AFTER_MS = 4000;

/** @param {import("../types.js").Game | null} game */
const showBoardOf = (game) => moveOn(game ? boardLink(game) : "#/board");

/**
 * Waits for a game, and moves on to it.
 * @type {import("../navigation.js").Screen}
 */
export async function currentBoardScreen(signal) {
  await followCurrentGame(signal, "", showBoardOf);
  fillPage(signal);
  return h(
    "div.board.alone",
    h("header", h("h1", t("board.open")), h("p.board-status", t("board.no-game")), tools("#/")),
  );
}

/** @type {import("../navigation.js").Screen} */
export async function boardScreen(signal, gameId) {
  await followCurrentGame(signal, gameId, showBoardOf);
  return scoreboard(signal, gameId);
}

/**
 * The camera's screen brings a `side` of its own, and a `menu` among the tools.
 * @param {AbortSignal} signal @param {string} gameId
 * @param {{side: HTMLElement, menu: HTMLElement, show: (now: import("../video/filmed.js").Filmed) => void}} [camera]
 */
export async function scoreboard(signal, gameId, camera) {
  const [heading, status, side, cover] = [h("h1"), h("p.board-status"), h("div.board-side"), h("div")];
  const [drawStatus, drawSide, drawCover] = [status, side, cover].map(whenChanged);
  const [rows, byName] = [boardRows(), questionPart({ speaks: true, answerable: false })];
  const sliding = slidingPart({ speaks: true });
  const answering = h("section", byName.element, sliding.element);
  const header = h("header", heading, status, tools(gameLink({ id: gameId }), camera && camera.menu));
  const board = h("div.board", header, rows.element, camera ? camera.side : side);
  /** What is being shown for a while, by its kind of news. */
  const moments = new Map();
  /** @type {import("../video/filmed.js").Filmed} */
  let now;

  function showFor(ms, kind, item) {
    moments.set(kind, item);
    setTimeout(() => {
      if (moments.get(kind) === item && moments.delete(kind) && !signal.aborted) draw();
    }, ms);
  }

  function tell(item) {
    const words = wordsFor(item, now.game);
    announce(words);
    say(words);
    if (item.kind === "blitz") showFor(BLITZ_SHOWN_MS, "blitz", item);
    if (item.kind === "round") showFor(REVEAL_SHOWN_MS, "round", item);
    if (item.kind === "winner") showFor(REVEAL_TURN_MS * (now.game.players.length + 1), "suspense", item);
  }

  function draw() {
    const { game, scene, question } = now;
    const players = withBadges(game.players);
    const revealed = moments.has("round") && game.rounds.find(({ id }) => id === moments.get("round").round.id);
    const [call, isOver] = [moments.get("blitz"), settledWinner(game) && !moments.has("suspense")];
    const [asked, isLive] = [(scene && scene.seat) || question, scene && scene.under_way];
    const n = isLive ? roundNumber(now) : game.rounds.length + 1;
    heading.textContent = game.winner ? t(`preset.${game.preset}`) : t("round.title", { n });
    drawStatus(statusWords(now), () => statusWords(now).map((words, at) => h(at ? "span.live" : "span", words, " ")));
    rows.update(game, scene);
    drawCover([call, isOver && [game.winner, players]], () => {
      if (isOver) return celebration(game);
      return call && blitzCall(players.find((player) => player.id === call.caller));
    });
    if (camera) return camera.show(now);
    // During the play the live counts need the whole width, to be read across a room.
    const showsRace = game.rounds.length > 0 && !(isLive && scene.filming);
    byName.update(now);
    sliding.update(now);
    const isAnswering = !byName.element.hidden || (!sliding.element.hidden && !revealed);
    drawSide(asked || isAnswering || revealed || [showsRace, game.rounds, players, game.target], () => {
      if (asked) return questionCard(now, asked);
      if (isAnswering) return answering;
      if (revealed) return roundReveal(revealed, players);
      return showsRace && h("section", h("h2", t("sheet.chart")), raceChart(game, players));
    });
    board.classList.toggle("alone", !side.firstChild);
  }

  await filmedGame(signal, gameId, (fresh) => {
    const before = now;
    now = fresh;
    if (before) news(before, now).forEach(tell);
    draw();
  });
  listen(feed, "change", draw, signal);
  fillPage(signal);
  for (const element of [rows.element, side]) shareSize(signal, element);
  if (!camera) restWhenLeftAlone(signal, board);
  cover.style.display = "contents";
  board.append(cover);
  return board;
}

/** What the game is played to, and then what is going on. */
function statusWords(now) {
  const { game, scene } = now;
  const length = game.rules.rounds
    ? t("board.rounds", { n: game.rules.rounds })
    : t("board.target", { n: game.target });
  const goal = (game.undecided && t("provisional.undecided")) || (game.tied ? t("sheet.tie") : length);
  if (feed.trouble.value) return [goal, errorText(feed.trouble.value)];
  const toCorrect = roundToCorrect(game);
  if (toCorrect) return [goal, t("sheet.correction", { n: toCorrect.number })];
  if (game.winner) return [];
  if (scene && scene.under_way) return [goal, t(scene.filming ? `board.step-${scene.step}` : "video.paused")];
  return game.unsaved.includes(null) ? [goal, t("board.scoring")] : [goal];
}

function questionCard(now, asked) {
  return h(
    "section",
    h("h2", questionText(now)),
    asked.moment && clipPlayer(now.game.id, asked.moment, { controls: false }),
    h("p", t("board.answer")),
  );
}

function tools(wayOut, menu) {
  const tool = (key, name, attributes) =>
    h("button", { "aria-label": t(key), title: t(key), ...attributes }, icon(name));
  const voice = tool("board.voice", "speaker", { "aria-pressed": isAnnouncing(), onclick: toggleVoice });

  function toggleVoice() {
    if (!setAnnouncing(!isAnnouncing())) notify(t("voice.missing"), { trouble: true });
    voice.setAttribute("aria-pressed", String(isAnnouncing()));
  }

  const fill = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return h(
    "nav.board-tools",
    canSpeak && voice,
    document.fullscreenEnabled && tool("board.full-screen", "fullscreen", { onclick: fill }),
    menu,
    h("a.leave", { href: wayOut, "aria-label": t("nav.sheet") }, icon("close")),
  );
}

/** The page's own header goes, and the screen stays on. */
function fillPage(signal) {
  if (signal.aborted) return;
  document.body.classList.add("shows-board");
  signal.addEventListener("abort", () => document.body.classList.remove("shows-board"));
  keepAwake(signal);
}

/** Lets the style sheet size its contents by it. Televisions have no container units. */
function shareSize(signal, element) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    element.style.setProperty("--room-width", `${contentRect.width}px`);
    element.style.setProperty("--room-height", `${contentRect.height}px`);
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** The pointer and the tools fade away. */
function restWhenLeftAlone(signal, board) {
  let timer;
  const wake = () => {
    board.classList.remove("resting");
    clearTimeout(timer);
    timer = setTimeout(() => board.classList.add("resting"), RESTING_AFTER_MS);
  };
  for (const type of ["pointermove", "pointerdown", "keydown"]) listen(window, type, wake, signal);
  wake();
}
