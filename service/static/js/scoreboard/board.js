// The scoreboard for a television. It only shows: nothing on it changes the game.

import { feed } from "../changes.js";
import { h, whenChanged } from "../dom.js";
import { boardLink, gameLink, moveOn } from "../navigation.js";
import { withBadges } from "../parts/badges.js";
import { raceChart } from "../parts/chart.js";
import { icon } from "../parts/icons.js";
import { announce, notify } from "../parts/notices.js";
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

/** @type {import("../navigation.js").Screen} */
export async function boardScreen(signal, gameId) {
  const [heading, status, side, cover] = [h("h1"), h("p.board-status"), h("div.board-side"), h("div")];
  const [drawStatus, drawSide, drawCover] = [status, side, cover].map(whenChanged);
  const rows = boardRows();
  const board = h("div.board", h("header", heading, status, tools(gameId)), rows.element, side);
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
    const revealed = game.rounds.find((round) => round.id === moments.get("round")?.round.id);
    const [call, isOver] = [moments.get("blitz"), game.winner && !moments.has("suspense")];
    const asked = scene?.seat ?? question;
    const n = scene?.under_way ? roundNumber(now) : game.rounds.length + 1;
    heading.textContent = game.winner ? t(`preset.${game.preset}`) : t("round.title", { n });
    drawStatus(statusWords(now), () => statusWords(now).map((words, at) => h(at ? "span.live" : "span", words, " ")));
    rows.update(game, scene);
    // During the play the live counts need the whole width, to be read across a room.
    const showsRace = game.rounds.length > 0 && !(scene?.under_way && scene.filming);
    drawSide(asked ?? revealed ?? [showsRace, game.rounds, players, game.target], () => {
      if (asked) return questionCard(now, asked);
      if (revealed) return roundReveal(revealed, players);
      return showsRace && h("section", h("h2", t("sheet.chart")), raceChart(game, players));
    });
    drawCover([call, isOver && [game.winner, players]], () => {
      if (isOver) return celebration(game);
      return call && blitzCall(players.find((player) => player.id === call.caller));
    });
  }

  await filmedGame(signal, gameId, (fresh) => {
    const before = now;
    now = fresh;
    // An old game's scoreboard stays with that game, unless the rematch begins while it is shown.
    if (before && !before.game.rematch && now.game.rematch) return moveOn(boardLink({ id: now.game.rematch }));
    if (before) news(before, now).forEach(tell);
    draw();
  });
  feed.addEventListener("change", draw, { signal });
  keepAwake(signal);
  restWhenLeftAlone(signal, board);
  cover.style.display = "contents";
  board.append(cover);
  return board;
}

/** What the game is played to, and then what is going on. */
function statusWords(now) {
  const { game, scene } = now;
  const goal = game.rules.rounds ? t("board.rounds", { n: game.rules.rounds }) : t("board.target", { n: game.target });
  if (feed.trouble) return [goal, errorText(feed.trouble)];
  if (game.winner) return [];
  if (scene?.under_way) return [goal, t(scene.filming ? `board.step-${scene.step}` : "video.paused")];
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

function tools(gameId) {
  const tool = (key, name, attributes) =>
    h("button.round", { "aria-label": t(key), title: t(key), ...attributes }, icon(name));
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
    h("a.round", { href: gameLink({ id: gameId }), "aria-label": t("nav.sheet") }, icon("close")),
  );
}

/** The pointer and the tools fade away. */
function restWhenLeftAlone(signal, board) {
  let timer;
  const wake = () => {
    board.classList.remove("resting");
    clearTimeout(timer);
    timer = setTimeout(() => board.classList.add("resting"), RESTING_AFTER_MS);
  };
  for (const type of ["pointermove", "pointerdown"]) addEventListener(type, wake, { signal });
  wake();
}
