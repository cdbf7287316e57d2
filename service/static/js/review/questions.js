// The doubts of a review, one at a time, each answered with one tap.

import { takePhoto } from "../capture/sources.js";
import { h, whenChanged } from "../dom.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { cardName } from "../video/filmed.js";
import { clipOf } from "../video/replay.js";
import { explained, t } from "../words.js";
import { answer, numberButtons, ownerButtons, stackCounter } from "./answers.js";
import { stackChoices } from "./card.js";
import { valueIn } from "./cells.js";
import { heightOf, isStill, photosOf, showsPiles, showsStacks } from "./counts.js";
import * as edits from "./edits.js";
import { isAboutPhoto } from "./evidence.js";
import { checkPlayers, claimBacks } from "./lineup.js";
import { closeUp, photoAddress } from "./overlay.js";

const MANY_UNKNOWN_CARDS = 4; // From here on, the photo or a player's deck is more likely wrong than each card.

/**
 * What the wording of a question needs. `apply(edit, ...values)` makes an edit to each question of its group.
 * @typedef {object} Asking
 * @property {import("./round.js").OpenRound} round
 * @property {any} question
 * @property {any} photo
 * @property {any} mark
 * @property {(edit: Function, ...values: unknown[]) => void} apply
 * @property {() => void} moveOn
 * @property {(photoId: string) => void} markByHand
 */
/** @typedef {(asking: Asking) => any[]} Wording Gives `[title, hint, ...controls]`. */

/** @param {import("./round.js").OpenRound} round @param {(photoId: string) => void} markByHand */
export function questionPanel(round, markByHand) {
  const { draft } = round;
  const element = h("section.panel.question", { tabindex: -1, "aria-label": t("ask.label") });
  const draw = whenChanged(element);

  /** The button that was pressed is gone, so the focus goes to the next question or back to the scores. */
  function moveOn() {
    (element.hidden ? element.parentElement?.querySelector("section") : element)?.focus();
  }

  function update() {
    const { questions } = round.sheet;
    const [question] = questions;
    element.hidden = !question;
    const [photo, mark] = [draft.review.photos[question?.photo], draft.review.marks[question?.mark]];
    draw([question, questions.length, mark, round.players], () => {
      if (!question) return [];
      const apply = (edit, ...values) => {
        draft.edit((review) => {
          for (const spot of question.group) edit(review, spot, ...values);
        });
        moveOn();
      };
      const asking = { round, question, photo, mark, apply, moveOn, markByHand };
      const [title, hint, ...controls] = wordingFor(asking)(asking);
      announce(title);
      return [
        h("header", h("h2", title), questions.length > 1 && h("small", t("ask.first-of", { n: questions.length }))),
        hint && h("p", hint),
        (question.mark || question.place) && closeUp(draft, question, round.players),
        controls,
      ];
    });
  }

  return { element, update };
}

/** @type {(asking: Asking) => Wording} */
function wordingFor({ question, photo, mark }) {
  if (question.player) return aboutLeftovers;
  if (question.play) return aboutPlay;
  if (question.twin) return aboutRepeat;
  if (isAboutPhoto(question)) return question.code === "maybe-blitz" ? aboutRole : aboutPhoto;
  if (showsPiles(photo.kind)) return aboutPile;
  if (showsStacks(photo) && mark) return aboutStack;
  return mark ? aboutCard : aboutPlace;
}

const pair = (...buttons) => h("div.pair", buttons);

/** @type {Wording} */
function aboutPlace({ round, apply }) {
  const owners = ownerButtons(round.players, null, (owner) => apply(edits.giveTo, owner));
  return [t("ask.missed"), t("ask.missed-hint"), owners, answer(t("ask.no-card"), () => apply(edits.dismiss))];
}

/** @type {Wording} */
function aboutCard({ round, question, mark, apply, moveOn }) {
  const owner = round.players.find((player) => player.id === mark.owner);
  const [ignore, remove] = [() => apply(edits.ignore), () => apply(edits.removeCard)];
  if (question.code === "unsure-card" && owner) {
    const yes = answer(t("ask.yes-owner", { name: owner.name }), () => apply(edits.dismiss), ".primary");
    return [t("ask.card"), t("ask.card-hint"), pair(answer(t("ask.no-remove"), remove), yes)];
  }
  const { group } = question;
  const unknown = round.sheet.flagged.filter((doubt) => doubt.code === "unknown-deck").length;
  const wayOut =
    !mark.owner &&
    unknown >= MANY_UNKNOWN_CARDS &&
    h(
      "div.quiet-actions",
      h("button.link", { onclick: once(() => checkPlayers(round)) }, t("ask.check-decks")),
      h("button.link", { onclick: () => apply(edits.removePhoto) }, t("photo.remove")),
    );
  if (group.length > 1) {
    const owners = h("fieldset", ownerButtons(round.players, null, claim));
    /** Learning takes a few seconds. */
    async function claim(playerId) {
      owners.disabled = true;
      await claimBacks(round, playerId, group).finally(() => owners.removeAttribute("disabled"));
      moveOn();
    }
    return [
      t("ask.whose-these"),
      t("ask.whose-these-hint", { n: group.length }),
      owners,
      pair(
        answer(t("ask.ignore-these"), ignore),
        answer(t("ask.one-by-one"), () => apply(edits.askAlone)),
      ),
      wayOut,
    ];
  }
  return [
    t("ask.whose"),
    (wayOut && t("ask.many-unknown")) || (question.code === "face-up" && t("ask.face-up")),
    ownerButtons(round.players, mark.owner, (chosen) => apply(edits.giveTo, chosen)),
    pair(answer(t("card.ignore"), ignore), answer(t("card.remove"), remove)),
    wayOut,
  ];
}

/** @type {Wording} */
function aboutStack({ round, question, mark, apply }) {
  if (question.code !== "unsure-deal" || !mark.owner) {
    const hint = question.code === "unsure-deck" && t("ask.mixed-stack");
    return [t("ask.whose-stack"), hint, stackChoices(mark, apply, round.players)];
  }
  const cards = stackCounter(mark.cards);
  const confirm = answer(t("card.confirm"), () => apply(edits.setStack, mark.owner, cards.value()), ".primary");
  return [t("ask.stack"), t("ask.stack-hint"), cards.element, confirm];
}

/** @type {Wording} */
function aboutPlay({ round: { draft, players }, question, apply }) {
  const play = draft.review.plays[question.play];
  const title = t("ask.who-played", { card: cardName(play) });
  const frames = play.frames.map((id, index) =>
    h("img", { src: photoAddress(draft, id), alt: t("ask.moment", { n: index + 1, total: play.frames.length }) }),
  );
  const moment =
    frames.length > 0 && h("div.scroller.moment", { tabindex: 0, role: "group", "aria-label": title }, frames);
  const likeliest = players.find((player) => player.id === play.player);
  const offered = likeliest ? [likeliest, ...players.filter((player) => player !== likeliest)] : players;
  return [
    title,
    likeliest && t("ask.who-played-likely", { name: likeliest.name }),
    ownerButtons(offered, play.player, (player) => apply(edits.setPlayer, player)),
    clipOf(draft.game, draft.review, play) || moment || closeUp(draft, play, players),
    !likeliest && answer(t("ask.dont-know"), () => apply(edits.setPlayer, null)),
  ];
}

/** @type {Wording} */
function aboutLeftovers({ round, question, apply }) {
  const player = round.players.find(({ id }) => id === question.player);
  const seen = valueIn(round.sheet.seen, { player: question.player, part: "blitz_left" });
  const set = (cards) => apply((review) => edits.setNumber(review, "blitz_left", question.player, cards));
  return [t("ask.left", { name: player?.name }), null, numberButtons(seen, set, 0, player?.blitz_pile)];
}

/** @type {Wording} */
function aboutPile({ question, mark, apply }) {
  const heights = numberButtons(mark?.dutch ? heightOf(mark) : null, (height) => apply(edits.setPile, height));
  const otherwise = (label, edit) => answer(t(label), () => apply(edit));
  if (!mark) return [t("ask.missed-pile"), t("ask.missed-pile-hint"), heights, otherwise("ask.no-pile", edits.dismiss)];
  if (question.code === "misplay") return [t("ask.misplay"), t("ask.misplay-hint"), heights];
  if (["unsure-pile", "unsure-card"].includes(question.code) && heightOf(mark)) {
    const no = otherwise("ask.no", question.code === "unsure-card" ? edits.removeCard : edits.notPile);
    const yes = answer(
      t("ask.yes-height", { n: heightOf(mark) }),
      () => apply(edits.setPile, heightOf(mark)),
      ".primary",
    );
    return [t("ask.pile"), t("ask.pile-hint"), pair(no, yes)];
  }
  return [t("ask.height"), null, heights, otherwise("ask.not-pile", edits.notPile)];
}

/** @type {Wording} */
function aboutRepeat({ round: { draft }, question, photo, apply }) {
  const twin = draft.review.photos[question.twin];
  const filmed = photo.source !== "photo" || twin.source !== "photo";
  const n = question.shared?.length;
  const how = (n && "overlap") || (filmed && "video") || (twin.order > photo.order ? "part" : "photo");
  const thumbnail = (id) => h("img", { src: photoAddress(draft, id), alt: "" });
  return [
    t("ask.same"),
    t(`ask.same-${how}`, { n }),
    h("div.pair.thumbnails", thumbnail(question.twin), thumbnail(question.photo)),
    pair(
      answer(t("ask.same-no"), () => apply(edits.dismiss)),
      answer(
        t(["overlap", "part"].includes(how) ? "ask.same-once" : "ask.same-yes"),
        () => apply(edits.countOnce),
        ".primary",
      ),
    ),
  ];
}

/** @type {Wording} */
function aboutRole({ round, apply }) {
  return [
    t("ask.blitz"),
    photosOf(round.draft.review, "blitz").length > 0 && t("album.replaces-blitz"),
    pair(
      answer(t("ask.blitz-no"), () => apply(edits.dismiss)),
      answer(t("ask.blitz-yes"), () => apply(edits.countAsBlitz), ".primary"),
    ),
  ];
}

/** @type {Wording} */
function aboutPhoto({ round, question, photo, apply, markByHand }) {
  const advice = [...new Set(question.group.map((each) => explained("advice", each)))].join(" ");
  const [dismiss, remove] = [() => apply(edits.dismiss), () => apply(edits.removePhoto)];
  if (!isStill(photo)) {
    const controls = pair(answer(t("ask.drop-video"), remove), answer(t("ask.checked-video"), dismiss, ".primary"));
    return [t(`ask.check-${photo.source}`), advice, controls];
  }
  const isEmpty = question.group.some(({ code }) => code === "no-cards");
  const byHand = () => {
    dismiss();
    markByHand(question.photo);
  };
  // The service only guessed what a photo without cards shows.
  const retake = () =>
    takePhoto((files) => round.send(files, isEmpty && photo.kind === "backs" ? null : photo.kind, question.photo));
  return [
    t(isEmpty ? "ask.no-cards" : `ask.check-${photo.kind}`),
    advice,
    pair(
      isEmpty ? answer(t("ask.by-hand"), byHand) : answer(t("ask.checked"), dismiss),
      answer([icon("camera"), t("photo.retake")], retake, ".primary"),
    ),
    h("div.quiet-actions", h("button.link", { onclick: remove }, t("photo.remove"))),
  ];
}
