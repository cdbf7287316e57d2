// The doubts of a review, one at a time, each answered with one tap.

import { h } from "../html.js";
import { announce } from "../parts/notices.js";
import { Fragment, useLayoutEffect, useRef, useSignal } from "../vendor/preact.js";
import { t } from "../words.js";
import { editCard } from "./card.js";
import { closeUp, marksToCheck } from "./close-ups.js";
import { countButton } from "./counting.js";
import { markOf } from "./counts.js";
import { keepAsking } from "./edits.js";
import { clearest, pointOf } from "./grouping.js";
import { recountFor } from "./recount.js";
import { elementOf } from "./typing.js";
import { WORDINGS } from "./wordings.js";

/** @import { Question } from "./grouping.js" */
/** @import { OpenRound } from "./round.js" */
/** @import { Asking } from "./wordings.js" */

/** @param {{round: OpenRound, markByHand: (photoId: string) => void}} props */
export function Questions({ round, markByHand }) {
  const [panel, answers] = [useRef(/** @type {HTMLElement | null} */ (null)), useSignal(0)];
  // While the service works on an answer, its question stays: the review is then between two states.
  const shown = useRef(/** @type {ReturnType<typeof firstQuestion>} */ (null));
  if (!round.working) shown.current = firstQuestion(round, () => answers.value++, markByHand);
  const { key, title, content } = shown.current ?? {};
  useLayoutEffect(() => {
    if (title) announce(title);
  }, [key, title]);
  // The button that was pressed is gone, so the focus goes to the next question or back to the scores.
  useLayoutEffect(() => {
    if (answers.value) (panel.current ?? elementOf(null))?.focus();
  }, [answers.value]);
  if (!content) return null;
  return h(
    "section.panel.question",
    { ref: panel, tabindex: -1, inert: Boolean(round.working), "aria-label": t("ask.label") },
    // With new buttons for each question, so that a tap that began on one doesn't answer the next.
    h(Fragment, { key }, content),
  );
}

/** @param {OpenRound} round @param {Asking["moveOn"]} moveOn @param {Asking["markByHand"]} markByHand */
function firstQuestion(round, moveOn, markByHand) {
  const [{ review }, { questions }] = [round.draft, round.sheet];
  const [question] = questions;
  if (!question) return null;
  /** @type {Asking["apply"]} */
  const apply = (edit, ...values) => {
    round.draft.edit((review) => {
      for (const doubt of question.group) edit(review, doubt, ...values);
    });
    moveOn();
  };
  const [photo, mark, recount] = [
    review.photos[question.photo],
    markOf(review, question),
    recountFor(review, round.sheet),
  ];
  const [title, hint, ...controls] = WORDINGS[question.topic]({
    round,
    question,
    photo,
    mark,
    apply,
    moveOn,
    markByHand,
  });
  const content = [
    h("header", h("h2", title), questions.length > 1 && h("small", t("ask.first-of", { n: questions.length }))),
    hint ? h("p", hint) : null,
    pictureFor(round, question),
    controls,
    recount && countButton(round, recount, question.topic === "hard-to-read" ? "primary" : "", moveOn),
  ];
  return { key: `${question.topic} ${question.id}`, title, content };
}

/** @param {OpenRound} round @param {Question} question */
function pictureFor(round, question) {
  const [{ marked }, { topic, group, photo }] = [round, question];
  if (topic === "design") return closeUp(marked, clearest(marked.review, group));
  if (!["spot", "piles"].includes(topic)) return (question.mark || question.place) && closeUp(marked, question);
  const points = topic === "spot" ? group.map((doubt) => pointOf(marked.review, doubt)) : null;
  return marksToCheck(marked, photo, points, (spot) =>
    editCard(round, spot, (review) => {
      for (const doubt of group) keepAsking(review, doubt);
    }),
  );
}
