// The doubts of a review, one at a time, each answered with one tap.

import { h, whenChanged } from "../dom.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { explained, t } from "../words.js";
import { answer, heightButtons, ownerButtons, stepper } from "./answers.js";
import { stackChoices } from "./card.js";
import { heightOf, isStill, openQuestions, showsPiles, showsStacks } from "./counts.js";
import {
  countAsBlitz,
  dismiss,
  giveTo,
  ignore,
  keepRetake,
  notPile,
  removeCard,
  removePhoto,
  setPile,
  setPlayer,
  setStack,
} from "./edits.js";
import { closeUp, photoAddress } from "./overlay.js";
import { checkDecks } from "./rereading.js";

const FEWEST_FOR_ALL_AT_ONCE = 4;

const isDoubleTap = (event) => event.detail > 1 && !event.target.closest(".stepper");

export function questionPanel(draft) {
  const element = h("section.panel.question", { tabindex: -1, "aria-label": t("ask.label") });
  const draw = whenChanged(element);
  // The second half of a double tap would answer the next question unseen.
  element.addEventListener("click", (event) => isDoubleTap(event) && event.stopPropagation(), { capture: true });

  function update(players) {
    const questions = openQuestions(draft.review);
    const [question] = questions;
    element.hidden = !question;
    draw([question, questions.length, draft.review.marks[question?.mark], players], () => {
      if (!question) return [];
      const [title, hint, ...controls] = wording(draft, question, questions, players, edit);
      announce(title);
      return [
        h("p.eyebrow", icon("help"), t("ask.count", { n: questions.length })),
        h("h2", title),
        hint && h("p", hint),
        (question.mark || question.place) && closeUp(draft, question, players),
        controls,
      ];
    });
  }

  // The button that was pressed is gone, so the focus goes to the next question or on to the scores.
  function edit(change) {
    draft.edit(change);
    (element.hidden ? document.querySelector(".scores") : element).focus({ preventScroll: true });
  }

  return { element, update };
}

/** `[title, hint, ...controls]`. */
function wording(draft, question, questions, players, edit) {
  const apply = (change, ...values) => edit((review) => change(review, question, ...values));
  const photo = draft.review.photos[question.photo];
  const mark = draft.review.marks[question.mark];
  if (question.play) return aboutPlay(draft, draft.review.plays[question.play], players, apply);
  if (!mark && !question.place) return aboutPhoto(question, photo, apply);
  if (showsPiles(photo.kind)) return aboutPile(question, mark, apply);
  if (showsStacks(photo)) return aboutStack(question, mark, players, apply);
  if (!mark) {
    const give = (owner) => apply(giveTo, owner);
    return [
      t("ask.missed"),
      t("ask.missed-hint"),
      ownerButtons(players, null, give),
      answer(t("ask.no-card"), () => apply(dismiss)),
    ];
  }
  const owner = players.find((player) => player.id === mark.owner);
  if (question.code === "unsure-card" && owner) {
    return [
      t("ask.card"),
      t("ask.card-hint"),
      h(
        "div.pair",
        answer(t("ask.no-remove"), () => apply(removeCard)),
        answer(t("ask.yes-owner", { name: owner.name }), () => apply(dismiss), ".primary"),
      ),
    ];
  }
  const unknown = questions.filter((other) => other.code === "unknown-deck");
  const all = h("input", { type: "checkbox" });
  const toEach = (change, ...values) =>
    edit((review) => {
      for (const spot of all.checked ? unknown : [question]) change(review, spot, ...values);
    });
  const many = question.code === "unknown-deck" && unknown.length >= FEWEST_FOR_ALL_AT_ONCE;
  return [
    t("ask.whose"),
    (many && t("ask.many-unknown")) || (question.code === "face-up" && t("ask.face-up")),
    many &&
      h(
        "div.pair",
        answer(t("photo.remove"), () => apply(removePhoto)),
        // A saved round keeps the decks that it was played with.
        !draft.round &&
          answer(
            t("recheck.open"),
            once(() => checkDecks(draft)),
            ".primary",
          ),
      ),
    many && h("label.tick", all, t("ask.all", { n: unknown.length })),
    ownerButtons(players, mark.owner, (chosen) => toEach(giveTo, chosen)),
    h(
      "div.pair",
      answer(t("card.ignore"), () => toEach(ignore)),
      answer(t("card.remove"), () => toEach(removeCard)),
    ),
  ];
}

function aboutStack(question, mark, players, apply) {
  if (question.code !== "unsure-deal" || !mark.owner) {
    const hint = question.code === "unsure-deck" && t("ask.mixed-stack");
    return [t("ask.whose-stack"), hint, stackChoices(mark, apply, players)];
  }
  const cards = stepper(mark.cards);
  const confirm = answer(t("card.confirm"), () => apply(setStack, mark.owner, cards.value()), ".primary");
  return [t("ask.stack"), t("ask.stack-hint"), cards.element, confirm];
}

function aboutPlay(draft, play, players, apply) {
  const card = [play.colour && t(`colour.${play.colour}`).toLowerCase(), play.number].filter(Boolean).join(" ");
  const frames = play.frames.map((id, index) =>
    h("img", { src: photoAddress(draft, id), alt: t("ask.moment", { n: index + 1, total: play.frames.length }) }),
  );
  const likeliest = players.find((player) => player.id === play.player);
  const offered = likeliest ? [likeliest, ...players.filter((player) => player !== likeliest)] : players;
  return [
    t("ask.who-played", { card }),
    likeliest ? t("ask.who-played-likely", { name: likeliest.name }) : t("ask.who-played-hint"),
    frames.length
      ? h("div.scroller.moment", { tabindex: 0, role: "group", "aria-label": t("ask.who-played", { card }) }, frames)
      : closeUp(draft, play, players),
    ownerButtons(offered, play.player, (player) => apply(setPlayer, player)),
    !likeliest && answer(t("ask.dont-know"), () => apply(setPlayer, null)),
  ];
}

function aboutPile(question, mark, apply) {
  const heights = heightButtons(mark?.dutch ? heightOf(mark) : null, (height) => apply(setPile, height));
  if (!mark)
    return [t("ask.missed-pile"), t("ask.missed-pile-hint"), heights, answer(t("ask.no-pile"), () => apply(dismiss))];
  if (question.code === "misplay") return [t("ask.misplay"), t("ask.misplay-hint"), heights];
  if (["unsure-pile", "unsure-card"].includes(question.code) && heightOf(mark)) {
    return [
      t("ask.pile"),
      t("ask.pile-hint"),
      h(
        "div.pair",
        answer(t("ask.no"), () => apply(question.code === "unsure-card" ? removeCard : notPile)),
        answer(t("ask.yes-height", { n: heightOf(mark) }), () => apply(setPile, heightOf(mark)), ".primary"),
      ),
    ];
  }
  return [t("ask.height"), null, heights, answer(t("ask.not-pile"), () => apply(notPile))];
}

function aboutPhoto(question, photo, apply) {
  if (question.code === "same-cards") {
    return [
      t("ask.same"),
      t(photo.source === "photo" ? "ask.same-hint" : "ask.same-video"),
      h(
        "div.pair",
        answer(t("ask.same-no"), () => apply(dismiss)),
        answer(t("ask.same-yes"), () => apply(keepRetake), ".primary"),
      ),
    ];
  }
  if (question.code === "maybe-blitz") {
    return [
      t("ask.blitz"),
      null,
      h(
        "div.pair",
        answer(t("ask.blitz-no"), () => apply(dismiss)),
        answer(t("ask.blitz-yes"), () => apply(countAsBlitz), ".primary"),
      ),
    ];
  }
  const overTime = !isStill(photo);
  return [
    t(`ask.check-${overTime ? photo.source : photo.kind}`),
    explained("advice", question),
    h(
      "div.pair",
      answer(t(overTime ? "ask.drop-video" : "photo.remove"), () => apply(removePhoto)),
      answer(t(overTime ? "ask.checked-video" : "ask.checked"), () => apply(dismiss), ".primary"),
    ),
  ];
}
