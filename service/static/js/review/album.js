// The photos of a round: a tab for each, and the one that is chosen.

import { takePhoto } from "../capture/sources.js";
import { h, redraw, whenChanged } from "../dom.js";
import { choices } from "../parts/controls.js";
import { confirmed, openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { countedMarks, heightOf, isStill, photosOf, showsPiles } from "./counts.js";
import { removePhoto } from "./edits.js";
import { readAgain } from "./lineup.js";
import { photoViewer } from "./viewer.js";

/** @param {import("./round.js").OpenRound} round */
export function albumPanel(round) {
  const { draft } = round;
  const tabs = h("div.segments.tabs", { role: "radiogroup", "aria-label": t("album.label") });
  const frame = h("div");
  const element = h("section.panel.album", tabs, frame);
  const drawTabs = whenChanged(tabs);
  let [shown, lead] = ["", ""];
  /** @type {ReturnType<typeof photoViewer> | undefined} */
  let viewer;

  function update() {
    const { review } = draft;
    const photos = photosOf(review);
    element.hidden = !photos.length;
    // It follows the question being asked, or else the newest photo, until someone picks another.
    const newest = photos.findLast((photo) => photo.kind !== "blitz") ?? photos.at(-1);
    const leading = round.sheet.questions[0]?.photo ?? newest?.id;
    if (leading !== lead || !review.photos[shown]) show(leading);
    lead = leading;
    const labels = photos.map((photo) => [photo.id, t(`kind.${photo.kind}`), cardsOn(review, photo)]);
    drawTabs([labels, shown], () =>
      choices(
        "photo",
        labels.map(([id, kind, cards]) => [id, [kind, h("b", cards)]]),
        shown,
        pick,
      ),
    );
    viewer?.update();
  }

  function pick(photoId) {
    show(photoId);
    update();
  }

  function markByHand(photoId) {
    pick(photoId);
    viewer?.beginMarking();
    element.scrollIntoView({ block: "start" });
  }

  function show(photoId) {
    if (photoId === shown) return;
    shown = photoId;
    const menu = h(
      "button.round",
      { "aria-label": t("album.menu"), onclick: () => photoMenu(round, photoId) },
      icon("more"),
    );
    viewer = photoId && photoViewer(round, photoId, menu);
    redraw(frame, viewer?.element);
  }

  return { element, update, markByHand };
}

function cardsOn(review, photo) {
  const worth = (mark) => (showsPiles(photo.kind) ? mark.dutch && heightOf(mark) : mark.owner && mark.cards) || 0;
  return countedMarks(review, photo.kind)
    .filter((mark) => mark.photo === photo.id)
    .reduce((sum, mark) => sum + worth(mark), 0);
}

/** @param {import("./round.js").OpenRound} round @param {string} photoId */
async function photoMenu(round, photoId) {
  const { draft } = round;
  const photo = draft.review.photos[photoId];
  const choice = await openDialog(t("album.menu"), (close) => [
    isStill(photo) && answer([icon("camera"), t("photo.retake")], () => close("retake")),
    h("p", t(isStill(photo) ? "album.again" : "album.from-video")),
    isStill(photo) && ["backs", "piles", "blitz"].map((kind) => answer(t(`album.as-${kind}`), () => close(kind))),
    answer([icon("trash"), t("photo.remove")], () => close("remove"), ".warn"),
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
