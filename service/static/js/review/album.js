// The photos of a round: a tab for each, and the one that is chosen.

import { h, redraw, whenChanged } from "../dom.js";
import { choices } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { countedMarks, heightOf, isStill, openQuestions, photosOf, showsPiles } from "./counts.js";
import { removePhoto } from "./edits.js";
import { readAgain } from "./rereading.js";
import { photoViewer } from "./viewer.js";

export function albumPanel(draft) {
  const tabs = h("div.segments.tabs", { role: "radiogroup", "aria-label": t("album.label") });
  const frame = h("div");
  const element = h("section.panel.album", tabs, frame);
  const drawTabs = whenChanged(tabs);
  let [shown, viewer, players, lead] = [null, null, [], null];

  function update(seated) {
    players = seated;
    const { review } = draft;
    const photos = photosOf(review);
    element.hidden = !photos.length;
    // It follows the question being asked, or else the newest photo, until someone picks another.
    const newest = photos.findLast((photo) => photo.kind !== "blitz") ?? photos.at(-1);
    const leading = openQuestions(review)[0]?.photo ?? newest?.id;
    if (leading !== lead || !review.photos[shown]) show((lead = leading));
    const labels = photos.map((photo) => [photo.id, t(`kind.${photo.kind}`), cardsOn(review, photo)]);
    drawTabs([labels, shown], () =>
      choices(
        "photo",
        labels.map(([id, kind, cards]) => [id, [kind, h("b", cards)]]),
        shown,
        pick,
      ),
    );
    viewer?.update(players);
  }

  function pick(photoId) {
    show(photoId);
    update(players);
  }

  function show(photoId) {
    if (photoId === shown) return;
    shown = photoId;
    const menu = h(
      "button.round",
      { "aria-label": t("album.menu"), onclick: () => photoMenu(draft, photoId) },
      icon("more"),
    );
    viewer = photoId && photoViewer(draft, photoId, menu);
    redraw(frame, viewer?.element);
  }

  return { element, update };
}

function cardsOn(review, photo) {
  const worth = (mark) => (showsPiles(photo.kind) ? mark.dutch * heightOf(mark) : Boolean(mark.owner) * mark.cards);
  return countedMarks(review, photo.kind)
    .filter((mark) => mark.photo === photo.id)
    .reduce((sum, mark) => sum + worth(mark), 0);
}

async function photoMenu(draft, photoId) {
  const still = isStill(draft.review.photos[photoId]);
  const choice = await openDialog(t("album.menu"), (close) => [
    h("p", t(still ? "album.again" : "album.from-video")),
    still && ["backs", "piles", "blitz"].map((kind) => answer(t(`album.as-${kind}`), () => close(kind))),
    answer([icon("trash"), t("photo.remove")], () => close("remove"), ".warn"),
  ]);
  if (choice === "remove") {
    draft.edit((review) => removePhoto(review, { photo: photoId }));
  } else if (choice) {
    await readAgain(draft, photoId, choice);
  }
}
