// The result for other people and other programs.

import { h } from "../html.js";
import { settledWinner } from "../parts/corrections.js";
import { deckName } from "../parts/decks.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { gameTitle } from "../parts/rules.js";
import { ranked } from "../parts/teams.js";
import { withRange } from "../provisional/marks.js";
import { createRef, signal } from "../vendor/preact.js";
import { number, t } from "../words.js";
import { resultPicture } from "./picture.js";

/** @typedef {import("../types.js").Game} Game */

const CSV_COLUMNS = ["round", "player", "deck", "centre", "blitz_left", "points", "total", "team", "head_start"];
const CSV_RANGES = ["provisional", "least_points", "most_points", "least_total", "most_total"];

/** In the page's language, and with the delimiter that its spreadsheets expect. @param {Game} game */
function csvLink(game) {
  const decks = new Set(game.rounds.flatMap((round) => round.scores.flatMap((score) => score.deck ?? [])));
  const query = new URLSearchParams([
    ["delimiter", t("csv.delimiter")],
    ...[...CSV_COLUMNS, ...CSV_RANGES].map((column) => ["heading", t(`csv.${column}`)]),
    ...[...decks].filter((deck) => deckName(deck) !== deck).map((deck) => ["deck", `${deck}=${deckName(deck)}`]),
  ]);
  return `/internal/games/${game.id}/sheet.csv?${query}`;
}

/** @param {Game} game */
export async function showSharing(game) {
  const winner = settledWinner(game);
  const headline = winner ? t("sheet.wins", { name: winner }) : t("share.after", { n: game.rounds.length });
  const totals = ranked(game).map((team) => `${team.name} ${withRange(number(team.total), team.total_range)}`);
  const text = `${winner ? "🏆 " : ""}${headline} ${gameTitle(game)}: ${totals.join(", ")}`;
  const picture = /** @type {Blob} */ (await resultPicture(game, headline));
  const file = new File([picture], `blitzcam-${game.started_at.slice(0, 10)}.png`, { type: picture.type });
  const address = URL.createObjectURL(file);
  const [line, isCopied] = [createRef(), signal(false)];

  function copy() {
    line.current?.select();
    // The newer clipboard functions are withheld from a page on plain HTTP.
    isCopied.value = document.execCommand("copy");
  }

  function share() {
    return navigator.share({ files: [file], text }).catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
  }

  /** @param {string} href @param {string} format */
  const download = (href, format) => h("a.link", { href, download: "" }, t(`sheet.${format}`));
  await openDialog(t("share.title"), () => [
    h("img.result-picture", { src: address, alt: text }),
    h("textarea", { ref: line, readOnly: true, rows: 3, "aria-label": t("share.text") }, text),
    navigator.canShare?.({ files: [file] }) &&
      h("button.button.primary", { onClick: share }, icon("share"), t("share.send")),
    h(
      "div.pair",
      h("a.button", { href: address, download: file.name }, icon("download"), t("share.save")),
      h(
        "button.button",
        { onClick: copy },
        icon("copy"),
        h("span", { "aria-live": "polite" }, t(isCopied.value ? "share.copied" : "share.copy")),
      ),
    ),
    h("div.quiet-actions", download(csvLink(game), "csv"), download(`/api/games/${game.id}/export.json`, "json")),
  ]);
  URL.revokeObjectURL(address);
}
