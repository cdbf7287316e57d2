// The photos of a round: a tab for each, and the one that is chosen.

import { takePhoto } from "../capture/sources.js";
import { h } from "../html.js";
import { choices } from "../parts/controls.js";
import { confirmed, openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { useLayoutEffect, useRef } from "../vendor/preact.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { countedMarks, heightOf, isStill, photosOf, showsPiles } from "./counts.js";
import { removePhoto } from "./edits.js";
import { readAgain } from "./lineup.js";
import { Viewer } from "./viewer.js";

/** @import { Signal } from "../vendor/preact.js" */
/** @import { OpenRound } from "./round.js" */
/** @import { Mark, Photo, Review, WithId } from "./types.js" */
/** @typedef {{photo: string, lead?: string, byHand?: boolean}} Picked It holds while `lead` is the leading photo. */

/** The one that is being asked about, or else the newest. @param {OpenRound} round @returns {string | undefined} */
export function leadingPhoto({ draft, sheet }) {
  const photos = photosOf(draft.review);
  return sheet.questions[0]?.photo ?? (photos.findLast(({ kind }) => kind !== "blitz") ?? photos.at(-1))?.id;
}

/** @param {{round: OpenRound, picked: Signal<Picked | null>}} props */
export function Album({ round, picked }) {
  const [{ review }, lead, panel] = [
    round.draft,
    leadingPhoto(round),
    useRef(/** @type {HTMLElement | null} */ (null)),
  ];
  const held = picked.value && picked.value.lead === lead && review.photos[picked.value.photo] ? picked.value : null;
  useLayoutEffect(() => {
    if (held?.byHand) panel.current?.scrollIntoView({ block: "start" });
    picked.value = held;
  }, [held]);
  const photo = held?.photo ?? lead;
  if (!photo) return null;
  /** @type {[string, import("../html.js").Content][]} */
  const tabs = photosOf(review).map((each) => [each.id, [t(`kind.${each.kind}`), h("b", cardsOn(review, each))]]);
  return h(
    "section.panel.album",
    { ref: panel },
    h(
      "div.segments.tabs",
      { role: "radiogroup", "aria-label": t("album.label") },
      choices("photo", tabs, photo, (chosen) => {
        picked.value = { photo: chosen, lead };
      }),
    ),
    h(
      Viewer,
      { key: photo, round, photo, byHand: Boolean(held?.byHand) },
      h("button.round", { "aria-label": t("album.menu"), onClick: () => photoMenu(round, photo) }, icon("more")),
    ),
  );
}

/** @param {Review} review @param {WithId<Photo>} photo */
function cardsOn(review, photo) {
  /** @param {Mark} mark */
  const worth = (mark) => (showsPiles(photo.kind) ? mark.dutch && heightOf(mark) : mark.owner && mark.cards) || 0;
  return countedMarks(review, photo.kind)
    .filter((mark) => mark.photo === photo.id)
    .reduce((sum, mark) => sum + worth(mark), 0);
}

/** @param {OpenRound} round @param {string} photoId */
async function photoMenu(round, photoId) {
  const { draft } = round;
  const photo = draft.review.photos[photoId];
  const choice = await openDialog(t("album.menu"), (close) => [
    isStill(photo) && answer([icon("camera"), t("photo.retake")], () => close("retake")),
    h("p", t(isStill(photo) ? "album.again" : "album.from-video")),
    isStill(photo) && ["backs", "piles", "blitz"].map((kind) => answer(t(`album.as-${kind}`), () => close(kind))),
    answer([icon("trash"), t("photo.remove")], () => close("remove"), "warn"),
  ]);
  if (choice === "remove") return draft.edit((review) => removePhoto(review, { photo: photoId }));
  if (choice === "retake") return takePhoto((files) => round.send(files, photo.kind, photoId));
  if (!choice) return;
  const displaces = choice !== "backs" && photosOf(draft.review, choice).some(({ id }) => id !== photoId);
  if (displaces && !(await confirmed(t("album.replace-ask"), [t(`album.replaces-${choice}`)], t("album.replace"))))
    return;
  await round.work(t("round.reading", { n: 1 }), () => readAgain(draft, photoId, choice));
  notify(t("album.read-again"));
}
