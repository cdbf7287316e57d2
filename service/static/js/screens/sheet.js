// The score sheet of one game, which follows what any device does to it.

import { get, Refusal } from "../api.js";
import { addressOf, restored, waiting } from "../capture/outbox.js";
import { acceptDropAndPaste } from "../capture/sources.js";
import { feed, keepFresh } from "../changes.js";
import { currentGame } from "../current.js";
import { h, whenChanged } from "../dom.js";
import { gameLink, roundLink } from "../navigation.js";
import { withBadges } from "../parts/badges.js";
import { raceChart } from "../parts/chart.js";
import { once, titleBar } from "../parts/controls.js";
import { roundToCorrect, settledWinner } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { announce, notify } from "../parts/notices.js";
import { gameTitle, houseRules } from "../parts/rules.js";
import { spreadingGuide } from "../parts/spreading.js";
import { withRange } from "../provisional/marks.js";
import { questionPart } from "../provisional/question.js";
import { trustLine } from "../provisional/trust.js";
import { isUnderWay } from "../records/periods.js";
import { mainActions, moreActions, shortcuts } from "../sheet/actions.js";
import { removedRounds, removeRoundsAfter } from "../sheet/removed.js";
import { roundTable } from "../sheet/rounds.js";
import { commentary, standings, winnerBanner } from "../sheet/standings.js";
import { filmedGame } from "../video/filmed.js";
import { sendFiles } from "../video/recording.js";
import { errorText, number, t } from "../words.js";

/** @typedef {import("../types.js").Game} Game */

/** @type {import("../navigation.js").Screen} */
export async function sheetScreen(signal, gameId) {
  const path = `/internal/games/${gameId}`;
  const [status, body, bar, heading] = [h("div.progress", { role: "status" }), h("div"), h("div"), h("span")];
  const [elsewhere, question] = [h("div"), questionPart()];
  const [drawStatus, drawElsewhere, drawBody, drawBar] = [status, elsewhere, body, bar].map(whenChanged);
  /** @type {Game} */
  let game;
  let scene;

  /** @param {File[]} files */
  function send(files) {
    if (game.winner) return notify(t("sheet.over"));
    sendFiles(game, files);
  }

  /** @param {Refusal | null} trouble */
  function showTrouble(trouble) {
    drawStatus(trouble?.code ?? null, () => trouble && h("p.banner.bad", icon("warning"), errorText(trouble)));
  }

  /** @param {Game} fresh */
  async function show(fresh) {
    const trust = await get("/internal/trust");
    const before = game;
    game = fresh;
    heading.textContent = gameTitle(game);
    drawBody([{ ...game, revision: 0 }, trust], () => sheet(game, trust, send));
    question.update({ game, scene });
    if (!before) return;
    const totals = game.players.map(
      ({ name, total, total_range }) => `${name} ${withRange(number(total), total_range)}`,
    );
    if (question.element.hidden) announce(totals.join(", "));
    if ((game.winner && !before.winner) || (game.undecided && !before.undecided)) scrollTo(0, 0);
  }

  await restored;
  await keepFresh(signal, async () => {
    try {
      const current = await currentGame(gameId);
      const other = current && current.id !== gameId && isUnderWay(current) && current;
      drawElsewhere(other && other.id, () => other && otherGame(other));
      const fresh = current?.id === gameId ? current : await get(path);
      if (fresh.revision !== game?.revision) await show(fresh);
    } catch (error) {
      if (!game || !(error instanceof Refusal)) throw error;
      showTrouble(error);
      if (error.transient) throw error;
      for (const draw of [drawBody, drawBar]) draw(null, () => []);
      question.element.hidden = true;
      return;
    }
    showTrouble(feed.trouble.value);
    drawBar([game.revision, waiting(addressOf(game)).length], () => mainActions(game, send));
  });
  await filmedGame(signal, gameId, (filmed) => {
    scene = filmed.scene;
    question.update({ game, scene });
  });
  acceptDropAndPaste(signal, send);
  return h(
    "div.sheet-screen",
    titleBar(heading, "#/", t("nav.games")),
    status,
    elsewhere,
    question.element,
    body,
    h("div.action-bar", bar),
  );
}

/** @param {Game} game @param {any} trust @param {(files: File[]) => unknown} send */
function sheet(game, trust, send) {
  const players = withBadges(game.players);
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
        played && h("section.panel", h("h2", t("sheet.chart")), raceChart(game, players)),
      ),
      h(
        "div.column",
        h(
          "section.panel",
          played
            ? [h("h2", t("sheet.rounds")), roundTable(game, players)]
            : [h("h2", t("sheet.empty")), spreadingGuide()],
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
    h("button.button.small", { onclick: once(() => removeRoundsAfter(game, n)) }, t("sheet.end-there", { n })),
  );
}
