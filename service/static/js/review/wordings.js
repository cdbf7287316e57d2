// What each kind of question says, and the answers that it offers.

import { takePhoto } from "../capture/sources.js";
import { h } from "../html.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { cardName } from "../video/filmed.js";
import { clipOf } from "../video/replay.js";
import { explained, listed, t } from "../words.js";
import { answer, link, numberButtons, ownerButtons, pair, StackCounter } from "./answers.js";
import { stackChoices } from "./card.js";
import { valueIn } from "./cells.js";
import { closeUp } from "./close-ups.js";
import { heightOf, isAboutPhoto, isStill, photosOf, pilesOf, pileTotal } from "./counts.js";
import * as edits from "./edits.js";
import { checkPlayers, claimBacks } from "./lineup.js";
import { photoAddress } from "./overlay.js";

/** @import { Content } from "../html.js" */
/** @import { Question, Topic } from "./grouping.js" */
/** @import { Doubt, Mark, Photo } from "./types.js" */

const MANY_UNKNOWN_CARDS = 4; // From here on, the photo or a player's deck is more likely wrong than each card.

/**
 * What the wording of a question needs. `apply(edit, ...values)` makes an edit to each question of its group.
 * @typedef {object} Asking
 * @property {import("./round.js").OpenRound} round
 * @property {Question} question
 * @property {Photo} photo
 * @property {Mark | undefined} mark
 * @property {import("./card.js").Apply<Doubt>} apply
 * @property {() => void} moveOn
 * @property {(photoId: string) => void} markByHand
 */
/** @typedef {(asking: Asking) => [title: string, hint: string | false | null | undefined, ...controls: Content[]]} Wording */

/** @type {Record<Topic, Wording>} */
export const WORDINGS = {
  "earlier-round": aboutEarlierRound,
  repeat: aboutRepeat,
  photo: aboutPhoto,
  piles: aboutPiles,
  design: aboutDesign,
  spot: aboutSpot,
  card: aboutCard,
  pile: aboutPile,
  stack: aboutStack,
  play: aboutPlay,
  leftovers: aboutLeftovers,
  role: aboutRole,
  "hard-to-read": aboutHardDecks,
};

/**
 * An outline may take in half of two cards, so this asks about the cards that lie there, not about the outline.
 * @type {Wording}
 */
function aboutSpot({ apply }) {
  return [t("ask.spot"), t("ask.spot-hint"), answer(t("ask.checked"), () => apply(edits.dismiss), "primary")];
}

/** @type {Wording} */
function aboutHardDecks({ round, question, apply }) {
  const players = round.players.filter((player) => question.group.some(({ deck }) => deck === player.deck));
  const hint = t("ask.hard-hint", { names: listed(players.map(({ name }) => name)) });
  return [t("ask.hard"), hint, answer(t("ask.checked-all"), () => apply(edits.dismiss))];
}

/** @type {Wording} */
function aboutEarlierRound({ question, apply }) {
  return [
    t("ask.earlier"),
    t("ask.earlier-hint", { n: question.earlier_round }),
    pair(
      answer(t("ask.earlier-use"), () => apply(edits.dismiss)),
      answer(t("photo.remove"), () => apply(edits.removePhoto), "primary"),
    ),
  ];
}

/** @param {Asking} asking */
function waysOut({ round, mark, apply }) {
  const unknown = round.sheet.flagged.filter((doubt) => doubt.code === "unknown-deck").length;
  return (
    !mark?.owner &&
    unknown >= MANY_UNKNOWN_CARDS &&
    h(
      "div.quiet-actions",
      link(
        t("ask.check-decks"),
        once(() => checkPlayers(round)),
      ),
      link(t("photo.remove"), () => apply(edits.removePhoto)),
    )
  );
}

/** @type {Wording} */
function aboutDesign(asking) {
  const { round, question, apply, moveOn } = asking;
  return [
    t("ask.whose-these"),
    t("ask.whose-these-hint", { n: question.group.length }),
    ownerButtons(round.players, null, (player) => claimBacks(round, player, question.group).then(moveOn)),
    pair(
      answer(t("ask.ignore-these"), () => apply(edits.ignore)),
      answer(t("ask.one-by-one"), () => apply(edits.askAlone)),
    ),
    waysOut(asking),
  ];
}

/** @type {Wording} */
function aboutCard(asking) {
  const { round, question, mark, apply } = asking;
  const links = waysOut(asking);
  return [
    t("ask.whose"),
    (links && t("ask.many-unknown")) || (question.code === "face-up" && t("ask.face-up")),
    ownerButtons(round.players, mark?.owner, (chosen) => apply(edits.sayWhose, chosen)),
    pair(
      answer(t("card.ignore"), () => apply(edits.ignore)),
      answer(t("card.remove"), () => apply(edits.removeCard)),
    ),
    links,
  ];
}

/** @type {Wording} */
function aboutStack({ round, question, mark, apply }) {
  const owner = mark?.owner;
  if (question.code !== "unsure-deal" || !owner) {
    const hint = question.code === "unsure-deck" && t("ask.mixed-stack");
    return [t("ask.whose-stack"), hint, stackChoices({ mark, apply, players: round.players })];
  }
  /** @param {number} cards */
  const answers = (cards) => answer(t("card.confirm"), () => apply(edits.setStack, owner, cards), "primary");
  return [t("ask.stack"), t("ask.stack-hint"), h(StackCounter, { cards: mark.cards, answers })];
}

/** @type {Wording} */
function aboutPlay({ round: { draft, players, marked }, question, apply }) {
  const play = draft.review.plays[question.play ?? ""];
  const title = t("ask.who-played", { card: cardName(play) });
  const frames = play.frames.map((id, index) =>
    h("img", { src: photoAddress(draft.game, id), alt: t("ask.moment", { n: index + 1, total: play.frames.length }) }),
  );
  const moment =
    frames.length > 0 && h("div.scroller.moment", { tabindex: 0, role: "group", "aria-label": title }, frames);
  const likeliest = players.find((player) => player.id === play.player);
  const offered = likeliest ? [likeliest, ...players.filter((player) => player !== likeliest)] : players;
  return [
    title,
    likeliest && t("ask.who-played-likely", { name: likeliest.name }),
    ownerButtons(offered, play.player, (player) => apply(edits.setPlayer, player)),
    clipOf(draft.game, draft.review, play) || moment || closeUp(marked, play),
    !likeliest && answer(t("ask.dont-know"), () => apply(edits.setPlayer, null)),
  ];
}

/** @type {Wording} */
function aboutLeftovers({ round, question, apply }) {
  const player = question.player ?? "";
  const { name, blitz_pile } = round.players.find(({ id }) => id === player) ?? {};
  const seen = valueIn(round.sheet.seen, { player, part: "blitz_left" });
  /** @param {number} cards */
  const set = (cards) => apply((review) => edits.setNumber(review, "blitz_left", player, cards));
  return [t("ask.left", { name }), null, numberButtons(seen, set, 0, blitz_pile)];
}

/** The answer that stands out is the one that leaves the reading as it is. @type {Wording} */
function aboutPile({ question, mark, apply }) {
  const heights = numberButtons(mark?.dutch ? heightOf(mark) : null, (height) => apply(edits.setPile, height));
  /** @param {string} label @param {typeof edits.dismiss} edit */
  const no = (label, edit) => answer(t(label), () => apply(edit), mark?.dutch ? "" : "primary");
  if (!mark) return [t("ask.missed-pile"), t("ask.missed-pile-hint"), heights, no("ask.no-pile", edits.dismiss)];
  if (question.code === "misplay") return [t("ask.misplay"), t("ask.misplay-hint"), heights];
  if (["unsure-pile", "unsure-card"].includes(question.code) && heightOf(mark)) {
    const n = heightOf(mark);
    const yes = answer(t("ask.yes-height", { n }), () => apply(edits.setPile, n), mark.dutch ? "primary" : "");
    const removes = question.code === "unsure-card";
    return [t("ask.pile"), t("ask.pile-hint"), pair(no("ask.no", removes ? edits.removeCard : edits.notPile), yes)];
  }
  return [t("ask.height"), null, heights, no("ask.not-pile", edits.notPile)];
}

/** @type {Wording} */
function aboutPiles(asking) {
  const { round, question, apply } = asking;
  const [{ review }, advice] = [round.draft, adviceIn(question)];
  const found = `${t("piles.piles", { n: pilesOf(review).length })}, ${t("piles.cards", { n: pileTotal(review) })}`;
  const yes = answer(t("ask.yes-piles", { found }), () => apply(edits.dismiss), "primary");
  return [t("ask.piles"), `${t("viewer.hint-piles")} ${advice}`, advice ? pair(retakeButton(asking), yes) : yes];
}

/** @param {Question} question */
function adviceIn({ group }) {
  return [...new Set(group.filter(isAboutPhoto).map((doubt) => explained("advice", doubt)))].join(" ");
}

/** @param {Asking} asking */
function retakeButton({ round, question, photo }, look = "") {
  // The service only guessed what a photo without cards shows.
  const kind = isEmpty(question) && photo.kind === "backs" ? null : photo.kind;
  const retake = () => takePhoto((files) => round.send(files, kind, question.photo));
  return answer([icon("camera"), t("photo.retake")], retake, look);
}

/** @param {Question} question */
const isEmpty = ({ group }) => group.some(({ code }) => code === "no-cards");

/** @type {Wording} */
function aboutRepeat({ round: { draft }, question, photo, apply }) {
  const ids = [question.twin ?? "", question.photo];
  const twin = draft.review.photos[ids[0]];
  const filmed = photo.source !== "photo" || twin.source !== "photo";
  const n = question.shared?.length;
  const how = (n && "overlap") || (filmed && "video") || (twin.order > photo.order ? "part" : "photo");
  return [
    t("ask.same"),
    t(`ask.same-${how}`, { n }),
    h(
      "div.pair.thumbnails",
      ids.map((id) => h("img", { src: photoAddress(draft.game, id), alt: "" })),
    ),
    pair(
      answer(t("ask.same-no"), () => apply(edits.dismiss)),
      answer(
        t(["overlap", "part"].includes(how) ? "ask.same-once" : "ask.same-yes"),
        () => apply(edits.countOnce),
        "primary",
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
      answer(t("ask.blitz-yes"), () => apply(edits.countAsBlitz), "primary"),
    ),
  ];
}

/** @type {Wording} */
function aboutPhoto(asking) {
  const { question, photo, apply, markByHand } = asking;
  const advice = adviceIn(question);
  const [dismiss, remove] = [() => apply(edits.dismiss), () => apply(edits.removePhoto)];
  if (!isStill(photo)) {
    const controls = pair(answer(t("ask.drop-video"), remove), answer(t("ask.checked-video"), dismiss, "primary"));
    return [t(`ask.check-${photo.source}`), advice, controls];
  }
  const byHand = () => {
    dismiss();
    markByHand(question.photo);
  };
  return [
    t(isEmpty(question) ? "ask.no-cards" : `ask.check-${photo.kind}`),
    advice,
    pair(
      isEmpty(question) ? answer(t("ask.by-hand"), byHand) : answer(t("ask.checked"), dismiss),
      retakeButton(asking, "primary"),
    ),
    h("div.quiet-actions", link(t("photo.remove"), remove)),
  ];
}
