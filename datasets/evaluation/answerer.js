// Answers the questions of reviews truthfully, from their photos' labels. `answering.py` has the input and the output.
//
// It knows only what a question shows: it corrects the marks that it is asked to check, and no others.

import { readFileSync } from "node:fs";
import { TOP_NUMBER } from "../../service/static/js/game.js";
import { counts, heightOf, marksOn, photosOf } from "../../service/static/js/review/counts.js";
import * as edits from "../../service/static/js/review/edits.js";
import { scoreReview } from "../../service/static/js/review/evidence.js";
import { clearest, LIT_CARDS, pointOf } from "../../service/static/js/review/grouping.js";
import { tidied } from "../../service/static/js/review/merge.js";
import { cardLength, distance, encloses } from "../../service/static/js/review/quads.js";
import { recountFor } from "../../service/static/js/review/recount.js";

class Answerer {
  corrections = 0;

  constructor({ review, truth }) {
    this.review = review;
    this.cards = Object.fromEntries(
      Object.entries(truth).map(([photo, { size, cards }]) => {
        const scaled = (point) => point.map((value) => Math.round((value * review.photos[photo].size[0]) / size[0]));
        const owner = (card) => Object.keys(review.seats).find((id) => review.seats[id] === card.deck);
        const stored = (card) => ({ ...card, at: scaled(card.at), corners: card.corners.map(scaled) });
        return [photo, cards.map((card) => ({ ...stored(card), owner: owner(card) }))];
      }),
    );
  }

  cardAt(photo, point) {
    return this.cards[photo].findLast(({ corners }) => encloses(corners, point));
  }

  trueCount(player) {
    const cards = photosOf(this.review, "backs").flatMap(({ id }) => this.cards[id]);
    return cards.filter(({ owner }) => owner === player).length;
  }

  edit(change, ...values) {
    change(this.review, ...values);
    tidied(this.review);
  }

  correct(change, ...values) {
    this.corrections += 1;
    this.edit(change, ...values);
  }

  dismiss({ group }) {
    for (const doubt of group) this.edit(edits.dismiss, doubt);
  }

  // From here on, each method answers the questions of the topic that it is named after.

  spot(question) {
    const { photo, group } = question;
    const points = group.map((doubt) => pointOf(this.review, doubt));
    const isLit = ({ at }) => points.some((point) => distance(at, point) < LIT_CARDS * cardLength(this.review, photo));
    const marks = marksOn(this.review, photo).filter((mark) => counts(this.review, mark));
    const seen = [...points, ...[...marks, ...this.cards[photo]].filter(isLit).map(({ at }) => at)];
    for (const doubt of group) this.edit(edits.keepAsking, doubt);
    for (const card of new Set(seen.map((point) => this.cardAt(photo, point)))) {
      const on = marks.filter((mark) => this.cardAt(photo, mark.at) === card && (card || isLit(mark)));
      const kept = card && (on.find(({ owner }) => owner === card.owner) ?? on[0]);
      for (const { id } of on.filter((mark) => mark !== kept)) this.correct(edits.removeCard, { mark: id });
      const spot = kept ? { photo, mark: kept.id } : { photo, place: card?.at };
      if (card && kept?.owner !== card.owner) this.correct(edits.giveTo, spot, card.owner);
    }
    this.dismiss(question);
  }

  card(question) {
    const card = this.cardAt(question.photo, pointOf(this.review, question));
    this.edit(card?.owner ? edits.sayWhose : edits.removeCard, question, card?.owner);
  }

  design({ photo, group }) {
    const card = this.cardAt(photo, pointOf(this.review, clearest(this.review, group)));
    for (const doubt of group) this.edit(card?.owner ? edits.sayWhose : edits.askAlone, doubt, card?.owner);
  }

  pile(question) {
    const card = this.cardAt(question.photo, pointOf(this.review, question));
    const others = this.#pilesMarked(question.photo).filter(({ id }) => id !== question.mark);
    const isNew = card?.dutch && !others.some(({ at }) => this.cardAt(question.photo, at) === card);
    if (isNew) this.edit(edits.setPile, question, card.number ?? TOP_NUMBER);
    else this.edit(question.mark ? edits.notPile : edits.dismiss, question);
  }

  piles(question) {
    const { photo } = question;
    const unmarked = new Set(this.cards[photo].filter(({ dutch }) => dutch));
    for (const mark of this.#pilesMarked(photo)) {
      const [card, spot] = [this.cardAt(photo, mark.at), { photo, mark: mark.id }];
      const height = card?.number ?? TOP_NUMBER;
      if (!unmarked.delete(card)) this.correct(edits.notPile, spot);
      else if (heightOf(mark) !== height) this.correct(edits.setPile, spot, height);
    }
    for (const { at, number } of unmarked) this.correct(edits.setPile, { photo, place: at }, number ?? TOP_NUMBER);
    this.dismiss(question);
  }

  /** Advice about the light or the frame is only read. */
  photo(question) {
    this.dismiss(question);
  }

  #pilesMarked(photo) {
    return marksOn(this.review, photo).filter(({ dutch }) => dutch);
  }
}

function answered(each, countsWhenOffered) {
  const answerer = new Answerer(each);
  const { review } = answerer;
  const isExact = () => scoreReview(review).rows.every(({ id, centre }) => centre === answerer.trueCount(id));
  const outcome = { exact_before: isExact(), questions: 0, counted: 0 };
  for (;;) {
    const sheet = scoreReview(review);
    const recount = countsWhenOffered && recountFor(review, sheet);
    // To check every mark is to count by hand, so whoever doesn't count leaves that open.
    const question = sheet.questions.find(({ topic, code }) => topic !== "hard-to-read" && !(topic === "photo" && code === "maybe-missed"));
    if (!question && !recount) {
      return { ...outcome, corrections: answerer.corrections, exact: isExact(), flagged: sheet.flagged.length > 0 };
    }
    outcome.questions += 1;
    if (recount) {
      outcome.counted += recount.players.length;
      for (const id of recount.players) answerer.edit(edits.setNumber, recount.part, id, answerer.trueCount(id));
    } else {
      answerer[question.topic](question);
    }
  }
}

const { cases, countsWhenOffered } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map((each) => answered(each, countsWhenOffered))));
