// One photo, zoomable, on which a tap corrects a card, adds one, or leaves an area out.

import { h, redraw, svg, whenChanged } from "../dom.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";
import { shownBy, spotNear, usualReach } from "./aiming.js";
import { ownerButtons } from "./answers.js";
import { describeCard, editCard } from "./card.js";
import { areaAt, areasOn, counts, marksOn, originalsOf, whereCounted } from "./counts.js";
import { giveTo, leaveOut, removeCard } from "./edits.js";
import { Zoom } from "./old-zoom.js";
import { overlay, photoImage } from "./overlay.js";
import { cardLength } from "./quads.js";

const PIN_RADIUS_PX = { least: 6.5, leastStack: 10, most: 15 };
const PIN_RADIUS_CARDS = 0.17;

/** @param {import("./round.js").OpenRound} round @param {string} photoId @param {...Element} tools */
export function photoViewer(round, photoId, ...tools) {
  const { draft } = round;
  const { size, kind } = draft.review.photos[photoId];
  const shows = shownBy(draft.review.photos[photoId]);
  const length = cardLength(draft.review, photoId);
  /** @type {number[][] | null} Null, or the corners tapped so far of an area to leave out. */
  let corners = null;
  /** @type {string | null} The player whose cards each tap marks, if any. */
  let marking = null;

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
  const repeats = h("p.hint", t("viewer.repeats"));
  const areaButton = h(
    "button.button.small",
    { onclick: () => setCorners(corners ? null : []) },
    t("viewer.leave-out"),
  );
  const markButton = h(
    "button.button.small",
    { hidden: shows !== "backs", onclick: () => markFor(marking ? null : round.players[0].id) },
    t("viewer.mark"),
  );
  const [owners, list] = [h("div"), h("div.card-list")];
  const listing = h("details", { ontoggle: update }, h("summary", t("viewer.list")), list);
  const [drawMarks, drawList] = [whenChanged(marks), whenChanged(list)];
  const element = h(
    "div.viewer",
    owners,
    picture,
    h("div.tools", zoom.buttons(), markButton, areaButton, tools),
    hint,
    repeats,
    listing,
  );
  markFor(null);

  /** In the photo's pixels. */
  function pinRadius(scale) {
    const share = shows === "backs" ? PIN_RADIUS_CARDS : 1.5 * PIN_RADIUS_CARDS;
    const least = shows === "stacks" ? PIN_RADIUS_PX.leastStack : PIN_RADIUS_PX.least;
    return Math.min(Math.max(length * share, least * scale), PIN_RADIUS_PX.most * scale);
  }

  function onScale(scale) {
    picture.style.setProperty("--pin", String(pinRadius(scale) / 10));
  }

  function markFor(player) {
    marking = player;
    markButton.setAttribute("aria-pressed", String(Boolean(marking)));
    // Each tap puts a mark under the finger, and the next card is less than a fingertip away.
    picture.toggleAttribute("data-repeats", Boolean(marking));
    owners.hidden = !marking;
    redraw(owners, marking && ownerButtons(round.players, marking, markFor, "marking"));
    setCorners(null);
  }

  function setCorners(next) {
    corners = next;
    areaButton.setAttribute("aria-pressed", String(Boolean(corners)));
    hint.classList.toggle("urgent", Boolean(corners || marking));
    hint.textContent = t(corners ? `viewer.corner-${corners.length}` : `viewer.hint-${marking ? "marking" : shows}`);
    redraw(
      corner,
      corners?.map(([cx, cy]) => ["halo", "ring"].map((part) => svg(`circle.${part}`, { cx, cy, r: length / 10 }))),
    );
  }

  async function onTap(point) {
    const area = areaAt(draft.review, photoId, point);
    if (corners?.length) {
      const [first] = corners;
      draft.edit((review) => leaveOut(review, photoId, first, point));
      setCorners(null);
    } else if (corners) {
      setCorners([point]);
    } else if (area) {
      await restore(area);
    } else if (marking) {
      const spot = whereCounted(draft.review, spotAt(point, pinRadius(zoom.scale)));
      const isTheirs = draft.review.marks[spot.mark]?.owner === marking;
      draft.edit((review) => (isTheirs ? removeCard(review, spot) : giveTo(review, spot, marking)));
    } else {
      await editCard(draft, spotAt(point, usualReach(draft.review, photoId, zoom.scale)), round.players);
    }
  }

  async function restore(area) {
    if (await confirmed(t("viewer.restore"), [], t("viewer.restore-yes")))
      draft.edit((review) => delete review.areas[area.id]);
  }

  function doubts() {
    return round.sheet.questions.flatMap(({ group }) => group).filter((doubt) => doubt.photo === photoId);
  }

  function spotAt(point, reach) {
    return spotNear(
      draft.review,
      photoId,
      point,
      reach,
      doubts().filter((doubt) => doubt.place),
    );
  }

  function isRepeat({ id }) {
    return originalsOf(draft.review, id).length > 0;
  }

  function listEntries() {
    const entry = (key, label, onclick) => h("button.button.small", { "data-key": key, onclick }, label);
    return [
      entry("add", [icon("plus"), t(`card.add-${shows}`)], () =>
        editCard(draft, { photo: photoId, place: zoom.aim.map(Math.round) }, round.players),
      ),
      marksOn(draft.review, photoId).map((mark, index) => {
        const card = describeCard(mark, kind, round.players);
        const label = `${index + 1}. ${counts(draft.review, mark) && !isRepeat(mark) ? card : t("card.uncounted", { card })}`;
        return entry(mark.id, label, () => editCard(draft, { photo: photoId, mark: mark.id }, round.players));
      }),
      areasOn(draft.review, photoId).map((area) => entry(area.id, t("viewer.area"), () => restore(area))),
    ];
  }

  function update() {
    const { review } = draft;
    repeats.hidden = !marksOn(review, photoId).some(isRepeat);
    const facts = [review.marks, review.areas, round.sheet.questions, round.players];
    drawMarks(facts, () => overlay(review, photoId, round.players, doubts()));
    drawList([facts, listing.open], () => listing.open && listEntries());
  }

  return { element, update, beginMarking: () => markFor(shows === "backs" ? round.players[0].id : null) };
}
