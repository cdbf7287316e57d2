// The scoreboard, for a television and for the camera's screen. Nothing that is drawn here changes the game.

import { feed } from "../changes.js";
import { followCurrentGame } from "../current.js";
import { classes, h } from "../html.js";
import { boardLink, gameLink, moveOn } from "../navigation.js";
import { withBadges } from "../parts/badges.js";
import { raceChart } from "../parts/chart.js";
import { roundToCorrect, settledWinner } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { isAsking, Question } from "../provisional/question.js";
import { isSliding, Sliding } from "../provisional/sliding.js";
import { Clip } from "../video/clip.js";
import { liveFilmed, questionText, roundNumber } from "../video/filmed.js";
import { errorText, t } from "../words.js";
import { canSpeak, isAnnouncing, setAnnouncing } from "./announcer.js";
import { useMoments } from "./moments.js";
import { blitzCall, celebration, roundReveal } from "./reveal.js";
import { shareSize, useIsResting, useWholePage } from "./room.js";
import { boardRows } from "./rows.js";

/** @import { Content } from "../html.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Game, Round } from "../types.js" */
/** @import { Filmed } from "../video/filmed.js" */

/** @param {Game | null} game */
const showBoardOf = (game) => moveOn(game ? boardLink(game) : "#/board");

/** Waits for a game, and moves on to it. @type {Screen} */
export async function currentBoardScreen(visit) {
  await followCurrentGame(visit, "", showBoardOf);
  return EmptyBoard;
}

function EmptyBoard() {
  useWholePage();
  return h(
    "div.board.alone",
    h("header", h("h1", t("board.open")), h("p.board-status", t("board.no-game")), tools("#/")),
  );
}

/** @type {Screen} */
export async function boardScreen(visit, gameId) {
  await followCurrentGame(visit, gameId, showBoardOf);
  const filmed = await liveFilmed(visit, gameId);
  return function Board() {
    return h(Scoreboard, { filmed: filmed.value, class: classes({ resting: useIsResting() }) });
  };
}

/**
 * The camera's screen brings a `side` of its own, and a `menu` among the tools.
 * @param {{filmed: Filmed, side?: Content, menu?: Content, class?: string}} props
 */
export function Scoreboard({ filmed, side, menu, class: look = "" }) {
  useWholePage();
  const { game, scene } = filmed;
  const { blitz, round, winner: suspense } = useMoments(filmed);
  const players = withBadges(game.players);
  const revealed = round && game.rounds.find(({ id }) => id === round.round.id);
  const shown = side === undefined ? besideTheRows(filmed, revealed) : null;
  const n = scene && scene.under_way ? roundNumber(filmed) : game.rounds.length + 1;
  return h(
    "div.board",
    { class: classes({ [look]: true, alone: side === undefined && !shown }) },
    h(
      "header",
      h("h1", game.winner ? t(`preset.${game.preset}`) : t("round.title", { n })),
      h(
        "p.board-status",
        statusWords(filmed).map((words, at) => h(at ? "span.live" : "span", words, " ")),
      ),
      tools(gameLink(game), menu),
    ),
    boardRows(filmed),
    side === undefined ? ownSide(filmed, shown, revealed) : side,
    settledWinner(game) && !suspense
      ? celebration(game)
      : blitz && blitzCall(players.find((player) => player.id === blitz.caller)),
  );
}

/** The most pressing thing. @param {Filmed} filmed @param {Round} [revealed] */
function besideTheRows(filmed, revealed) {
  const { game, scene, question } = filmed;
  if ((scene && scene.seat) || question) return "play";
  if (isAsking(filmed) || (isSliding(filmed) && !revealed)) return "numbers";
  if (revealed) return "round";
  // During the play the live counts need the whole width, to be read across a room.
  return game.rounds.length > 0 && !(scene && scene.under_way && scene.filming) ? "race" : null;
}

/** @param {Filmed} filmed @param {ReturnType<typeof besideTheRows>} shown @param {Round} [revealed] */
function ownSide(filmed, shown, revealed) {
  const { game, scene, question } = filmed;
  const [players, asked] = [withBadges(game.players), (scene && scene.seat) || question];
  return h(
    "div.board-side",
    { ref: shareSize, hidden: !shown },
    asked &&
      h(
        "section",
        h("h2", questionText(filmed)),
        asked.moment && h(Clip, { gameId: game.id, moment: asked.moment, controls: false }),
        h("p", t("board.answer")),
      ),
    // These two speak also while they are out of sight.
    h(
      "section",
      { hidden: shown !== "numbers" },
      h(Question, { filmed, speaks: true, answerable: false }),
      h(Sliding, { filmed, speaks: true }),
    ),
    shown === "round" && revealed && roundReveal(revealed, players),
    shown === "race" && h("section", h("h2", t("sheet.chart")), raceChart(game)),
  );
}

/** What the game is played to, and then what is going on. @param {Filmed} filmed */
function statusWords({ game, scene }) {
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

/** @param {string} wayOut @param {Content} [menu] */
function tools(wayOut, menu) {
  /** @param {string} key */
  const named = (key) => ({ "aria-label": t(key), title: t(key) });
  const toggleVoice = () => setAnnouncing(!isAnnouncing.value) || notify(t("voice.missing"), { trouble: true });
  const fill = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return h(
    "nav.board-tools",
    canSpeak &&
      h(
        "button",
        { ...named("board.voice"), "aria-pressed": isAnnouncing.value, onClick: toggleVoice },
        icon("speaker"),
      ),
    document.fullscreenEnabled && h("button", { ...named("board.full-screen"), onClick: fill }, icon("fullscreen")),
    menu,
    h("a.leave", { href: wayOut, "aria-label": t("nav.sheet") }, icon("close")),
  );
}
