// The score sheet of one game, which follows what any device does to it.

import { get, Refusal } from "../api.js";
import { restored } from "../capture/outbox.js";
import { acceptDropAndPaste } from "../capture/sources.js";
import { feed, keepFresh } from "../changes.js";
import { currentGame } from "../current.js";
import { h } from "../html.js";
import { gameLink, roundLink } from "../navigation.js";
import { raceChart } from "../parts/chart.js";
import { once, titleBar } from "../parts/controls.js";
import { roundToCorrect, settledWinner } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { announce, notify } from "../parts/notices.js";
import { gameTitle, houseRules } from "../parts/rules.js";
import { spreadingGuide } from "../parts/spreading.js";
import { withRange } from "../provisional/marks.js";
import { isAsking, Question } from "../provisional/question.js";
import { trustLine } from "../provisional/trust.js";
import { isUnderWay } from "../records/periods.js";
import { mainActions, moreActions, shortcuts } from "../sheet/actions.js";
import { removedRounds, removeRoundsAfter } from "../sheet/removed.js";
import { roundTable } from "../sheet/rounds.js";
import { commentary, standings, winnerBanner } from "../sheet/standings.js";
import { signal, useLayoutEffect, useRef } from "../vendor/preact.js";
import { liveFilmed } from "../video/filmed.js";
import { sendFiles } from "../video/recording.js";
import { errorText, number, t } from "../words.js";

/** @import { Game, Trust } from "../types.js" */
/** @typedef {{game: Game, trust: Trust, other: Game | null, trouble: Refusal | null}} Sheet */

/** @type {import("../navigation.js").Screen} */
export async function sheetScreen(visit, gameId) {
  await restored;
  const filmed = await liveFilmed(visit, gameId);
  const sheet = await liveSheet(visit, gameId);

  /** @param {File[]} files */
  function send(files) {
    const { game } = sheet.value;
    return game.winner ? notify(t("sheet.over")) : sendFiles(game, files);
  }

  // The scene changes several times a second, and only this part reads it.
  const Asking = () => h(Question, { filmed: { game: sheet.value.game, scene: filmed.value.scene } });
  acceptDropAndPaste(visit, send);
  return function SheetScreen() {
    const { game, trust, other, trouble } = sheet.value;
    const isGone = trouble && !trouble.transient && trouble !== feed.trouble.value;
    const before = useRef(game);
    useLayoutEffect(() => {
      if (game.revision !== before.current.revision) tellChange(before.current, { game, scene: filmed.peek().scene });
      before.current = game;
    }, [game]);
    return h(
      "div.sheet-screen",
      titleBar(gameTitle(game), "#/", t("nav.games")),
      h("div.progress", { role: "status" }, trouble && h("p.banner.bad", icon("warning"), errorText(trouble))),
      other && otherGame(other),
      !isGone && [h(Asking), body(game, trust, send)],
      h("div.action-bar", h("div", !isGone && mainActions(game, send))),
    );
  };
}

/** After its first load it keeps the last game, and says what the `trouble` is. @param {AbortSignal} visit @param {string} gameId */
async function liveSheet(visit, gameId) {
  const sheet = signal(/** @type {Sheet | null} */ (null));
  await keepFresh(visit, async () => {
    const last = sheet.value;
    let other = last?.other ?? null;
    try {
      const current = await currentGame(gameId);
      other = current && current.id !== gameId && isUnderWay(current) ? current : null;
      const game = current?.id === gameId ? current : await get(`/internal/games/${gameId}`);
      const trust = last && last.game.revision === game.revision ? last.trust : await get("/internal/trust");
      sheet.value = { game, trust, other, trouble: feed.trouble.value };
    } catch (error) {
      if (!last || !(error instanceof Refusal)) throw error;
      sheet.value = { ...last, other, trouble: error };
      if (error.transient) throw error;
    }
  });
  return /** @type {import("../vendor/preact.js").ReadonlySignal<Sheet>} */ (sheet);
}

/** @param {Game} before @param {import("../provisional/asks.js").Watched} now */
function tellChange(before, now) {
  const { players, winner, undecided } = now.game;
  const totals = players.map(({ name, total, total_range }) => `${name} ${withRange(number(total), total_range)}`);
  if (!isAsking(now)) announce(totals.join(", "));
  if ((winner && !before.winner) || (undecided && !before.undecided)) scrollTo(0, 0);
}

/** @param {Game} game @param {Trust} trust @param {(files: File[]) => unknown} send */
function body(game, trust, send) {
  const played = game.rounds.length > 0;
  const queued = game.unsaved.filter((round) => round === null).length;
  const rules = houseRules(game.rules, []);
  const toCorrect = roundToCorrect(game);
  return [
    toCorrect && correction(game, toCorrect),
    game.earlier_win && earlierWin(game, game.earlier_win),
    settledWinner(game) && winnerBanner(game),
    !game.winner && queued > 1 && h("p.banner.spaced", icon("eye"), t("sheet.waiting", { n: queued })),
    h(
      "div.columns",
      h(
        "div.column",
        !game.winner && h("p.commentary", commentary(game), rules.length > 0 && h("small", rules.join(" · "))),
        standings(game),
        trustLine(trust),
        shortcuts(game, send),
        played && h("section.panel", h("h2", t("sheet.chart")), raceChart(game)),
      ),
      h(
        "div.column",
        h(
          "section.panel",
          played ? [h("h2", t("sheet.rounds")), roundTable(game)] : [h("h2", t("sheet.empty")), spreadingGuide()],
        ),
        removedRounds(game),
        moreActions(game),
      ),
    ),
  ];
}

/** @param {Game} game */
function otherGame(game) {
  const link = h("a.button.small", { href: gameLink(game) }, t("sheet.go-there"));
  return h("div.banner.spaced", icon("cards"), h("span", t("sheet.other-game")), link);
}

/** @param {Game} game @param {import("../types.js").Round} round */
function correction(game, round) {
  return h(
    "div.banner.spaced",
    { role: "alert" },
    icon("warning"),
    h("span", t("sheet.correction", { n: round.number })),
    h("a.button.small", { href: roundLink(game, round) }, t("sheet.see-correction")),
  );
}

/** @param {Game} game @param {{round: number, winner: string}} win */
function earlierWin(game, { round: n, winner: name }) {
  return h(
    "div.banner.spaced",
    { role: "alert" },
    icon("warning"),
    h("span", t("sheet.earlier-win", { name, n })),
    h("button.button.small", { onClick: once(() => removeRoundsAfter(game, n)) }, t("sheet.end-there", { n })),
  );
}
