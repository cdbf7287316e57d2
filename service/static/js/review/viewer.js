// One photo, zoomable, on which a tap corrects a card, adds one, or leaves an area out.

import { h, redraw, svg, whenChanged } from "../dom.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";
import { describeCard, editCard } from "./card.js";
import { areaAt, areasOn, counts, marksOn, openQuestions, showsPiles, showsStacks } from "./counts.js";
import { leaveOut } from "./edits.js";
import { cardLength, overlay, photoImage } from "./overlay.js";
import { Zoom } from "./zoom.js";

const PIN_RADIUS_PX = { least: 6.5, leastStack: 10, most: 15 };
const PIN_RADIUS_CARDS = 0.17;
const REACH_PX = 14;
const REACH_CARDS = { piles: 0.5, stacks: 0.6, backs: 0.25 };

export function photoViewer(draft, photoId, ...tools) {
  const { size, kind } = draft.review.photos[photoId];
  const shows = (showsPiles(kind) && "piles") || (showsStacks(draft.review.photos[photoId]) ? "stacks" : "backs");
  const length = cardLength(draft.review, photoId);
  let players = [];
  /** Null, or the corners tapped so far of an area to leave out. */
  let corners = null;

  const [marks, corner] = [svg("g"), svg("g")];
  const picture = svg(
    "svg.picture",
    {
      tabindex: 0,
      role: "application",
      "aria-label": t("viewer.label"),
      "--shape": `${size[0]} / ${size[1]}`,
    },
    photoImage(draft, photoId),
    marks,
    corner,
  );
  const zoom = new Zoom(picture, size, { onTap, onScale });
  picture.append(zoom.sight);

  const hint = h("p.hint", { "aria-live": "polite" });
  const areaButton = h(
    "button.button.small",
    { onclick: () => setCorners(corners ? null : []) },
    icon("area"),
    t("viewer.leave-out"),
  );
  const list = h("div.card-list");
  const listing = h("details", { ontoggle: () => update(players) }, h("summary", t("viewer.list")), list);
  const [drawMarks, drawList] = [whenChanged(marks), whenChanged(list)];
  const element = h(
    "div.viewer",
    picture,
    h(
      "div.tools",
      h("button.round", { "aria-label": t("viewer.zoom-out"), onclick: () => zoom.by(1 / 1.6) }, icon("minus")),
      h("button.round", { "aria-label": t("viewer.zoom-in"), onclick: () => zoom.by(1.6) }, icon("plus")),
      areaButton,
      tools,
    ),
    hint,
    listing,
  );
  setCorners(null);

  function onScale(scale) {
    const share = shows === "backs" ? PIN_RADIUS_CARDS : 1.5 * PIN_RADIUS_CARDS;
    const least = shows === "stacks" ? PIN_RADIUS_PX.leastStack : PIN_RADIUS_PX.least;
    const radius = Math.min(Math.max(length * share, least * scale), PIN_RADIUS_PX.most * scale);
    picture.style.setProperty("--pin", radius / 10);
  }

  function setCorners(next) {
    corners = next;
    areaButton.setAttribute("aria-pressed", Boolean(corners));
    hint.classList.toggle("urgent", Boolean(corners));
    hint.textContent = t(corners ? `viewer.corner-${corners.length}` : `viewer.hint-${shows}`);
    redraw(
      corner,
      corners?.map(([cx, cy]) => ["halo", "ring"].map((part) => svg(`circle.${part}`, { cx, cy, r: length / 10 }))),
    );
  }

  async function onTap(point) {
    const area = areaAt(draft.review, photoId, point);
    if (corners?.length) {
      draft.edit((review) => leaveOut(review, photoId, corners[0], point));
      setCorners(null);
    } else if (corners) {
      setCorners([point]);
    } else if (area) {
      await restore(area);
    } else {
      await editCard(draft, spotNear(point), players);
    }
  }

  async function restore(area) {
    if (await confirmed(t("viewer.restore"), [], t("viewer.restore-yes")))
      draft.edit((review) => delete review.areas[area.id]);
  }

  function spotNear([x, y]) {
    const places = openQuestions(draft.review).filter((question) => question.photo === photoId && question.place);
    const spots = [
      ...marksOn(draft.review, photoId).map((mark) => [mark.at, { photo: photoId, mark: mark.id }]),
      ...places.map((question) => [question.place, question]),
    ].map(([at, spot]) => ({ spot, distance: Math.hypot(at[0] - x, at[1] - y) }));
    const [nearest] = spots.sort((a, b) => a.distance - b.distance);
    const reach = Math.max(length * REACH_CARDS[shows], REACH_PX * zoom.scale);
    return nearest?.distance <= reach ? nearest.spot : { photo: photoId, place: [x, y] };
  }

  function listEntries() {
    const entry = (key, label, onclick) => h("button.button.small", { "data-key": key, onclick }, label);
    return [
      entry("add", [icon("plus"), t(`card.add-${shows}`)], () =>
        editCard(draft, { photo: photoId, place: zoom.aim.map(Math.round) }, players),
      ),
      marksOn(draft.review, photoId).map((mark, index) => {
        const card = describeCard(mark, kind, players);
        const label = `${index + 1}. ${counts(draft.review, mark) ? card : t("card.uncounted", { card })}`;
        return entry(mark.id, label, () => editCard(draft, { photo: photoId, mark: mark.id }, players));
      }),
      areasOn(draft.review, photoId).map((area) => entry(area.id, t("viewer.area"), () => restore(area))),
    ];
  }

  function update(seated) {
    players = seated;
    const { review } = draft;
    const facts = [review.marks, review.areas, review.questions, players];
    drawMarks(facts, () => overlay(review, photoId, players));
    drawList([facts, listing.open], () => listing.open && listEntries());
  }

  return { element, update };
}
