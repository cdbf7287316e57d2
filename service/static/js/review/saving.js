// What stands between a review and the score sheet.

import { takePhoto } from "../capture/sources.js";
import { h } from "../html.js";
import { once } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { useRef, useState } from "../vendor/preact.js";
import { has, listed, t } from "../words.js";
import { answer } from "./answers.js";
import { awaitsBacks } from "./counts.js";
import { askIfSwapped } from "./lineup.js";
import { totalFault } from "./piles.js";
import { swappedPair } from "./swaps.js";
import { elementOf } from "./typing.js";

const MOST_NAMES = 3; // More don't fit beside the button.
const SLOW_SAVE_MS = 2000; // A save takes a tenth of this, so by now the network is the cause.

/** @import { Cell } from "./cells.js" */
/** @import { OpenRound } from "./round.js" */

/** The bar that says what is left to do, with the button that does it. @param {{round: OpenRound}} props */
export function SaveBar({ round }) {
  const [saving, report] = useState(/** @type {"save.saving" | "save.slow" | null} */ (null));
  const deniedSwap = useRef(false);

  const save = once(async () => {
    const [seen, missing, { flagged }] = [round.draft.review, obstacle(round), round.sheet];
    if (round.waiting.length) return notify(t("save.wait"));
    if (missing)
      return round.sheet.questions.length ? showQuestion() : elementOf(missing.cell)?.focus({ preventScroll: true });
    const pair = !deniedSwap.current && swappedPair(seen, round.sheet);
    if (pair) {
      deniedSwap.current = (await askIfSwapped(round, pair)) === false;
      // A swap changes the numbers that weren't typed, so they are to be seen first.
      if (!deniedSwap.current) return;
    }
    const lines = doubtTexts(round);
    if (lines.length && !(await confirmed(t("save.sure"), lines, t("save.anyway"), { no: t("save.look") }))) {
      return showQuestion();
    }
    const slow = setTimeout(() => report("save.slow"), SLOW_SAVE_MS);
    report("save.saving");
    try {
      await round.draft.save(seen, [...new Set(flagged.map((doubt) => doubt.code))]);
    } finally {
      clearTimeout(slow);
      report(null);
    }
  });
  const asksForBacks = awaitsBacks(round.draft.review) && !round.waiting.length;
  return h(
    "div.action-bar",
    { inert: Boolean(round.working) },
    h(
      "div",
      h("p", { role: "status", hidden: asksForBacks }, saving ? t(saving) : nextStepText(round)),
      !asksForBacks && answer([saving ? h("span.spinner") : icon("check"), t("save")], save, "primary large"),
      asksForBacks &&
        answer([icon("camera"), t("round.start")], () => takePhoto((files) => round.send(files)), "primary large wide"),
    ),
  );
}

const showQuestion = () => document.querySelector(".question")?.scrollIntoView({ block: "nearest" });

/** @type {(round: OpenRound, rows: {id: string}[]) => string} */
function namesOf({ players }, rows) {
  const named = players.filter((player) => rows.some((row) => row.id === player.id));
  if (named.length === players.length) return t("save.everyone");
  return named.length > MOST_NAMES ? t("save.players", { n: named.length }) : listed(named.map(({ name }) => name));
}

/**
 * The first number that is missing or impossible.
 * @param {OpenRound} round @returns {{text: string, cell: Cell} | null}
 */
function obstacle(round) {
  const { rows, warnings } = round.sheet;
  const unscored = rows.filter((row) => row.points === null);
  const impossible = warnings.flatMap((doubt) => (doubt.code === "impossible-score" && doubt.rows) || []);
  const byPoints = Object.keys(round.draft.review.points).length > 0;
  /** @type {[string, import("./types.js").Part, typeof rows][]} */
  const checks = [
    ["save.needs-points", "points", byPoints ? unscored.filter((row) => row.centre === null) : []],
    ["save.needs-centre", "centre", unscored.filter((row) => row.centre === null)],
    ["save.needs-left", "blitz_left", unscored],
    ["save.impossible", impossible[0]?.centre === null ? "points" : "blitz_left", impossible],
  ];
  const [text, part, failing] = checks.find((check) => check[2].length) ?? [];
  if (!text || !part || !failing) return null;
  return { text: t(text, { names: namesOf(round, failing) }), cell: { player: failing[0].id, part } };
}

/** @param {OpenRound} round */
function nextStepText(round) {
  const { questions, flagged, warnings, total, evidence } = round.sheet;
  if (round.waiting.length) return t("save.wait");
  if (questions.length) return t("ask.count", { n: questions.length });
  const mismatch = flagged.some((doubt) => doubt.code === "count-mismatch");
  // An odd ending that was typed needs no question, but a slip of the finger looks the same, so it is mentioned.
  const ending = warnings.find((doubt) => ["no-blitz", "several-blitzes"].includes(doubt.code));
  return (
    obstacle(round)?.text ??
    (mismatch
      ? t("save.mismatch", { total: evidence.piles?.total, centre: total })
      : t(`save.${ending?.code ?? "ready"}`))
  );
}

/** @param {OpenRound} round */
function doubtTexts(round) {
  const { questions, flagged } = round.sheet;
  const lines = flagged
    .filter((doubt) => !doubt.question)
    .map(({ code, rows = [] }) => {
      if (code === "count-mismatch") return totalFault(round) ?? "";
      return t(has(`doubt.${code}`) ? `doubt.${code}` : "doubt.other", { names: namesOf(round, rows) });
    });
  return questions.length ? [t("doubt.open-questions", { n: questions.length }), ...lines] : lines;
}
