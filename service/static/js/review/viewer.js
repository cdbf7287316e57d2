// One photo, zoomable, on which a tap corrects a card, adds one, or leaves an area out.

import { classes, h } from "../html.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { Zoom, Zoomed } from "../parts/zoom.js";
import { useLayoutEffect, useMemo, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { shownBy, spotNear, usualReach } from "./aiming.js";
import { answer, ownerButtons } from "./answers.js";
import { describeCard, editCard } from "./card.js";
import { areaAt, areasOn, counts, isRepeat, markOf, marksOn, whereCounted } from "./counts.js";
import { giveTo, leaveOut, removeCard } from "./edits.js";
import { overlay, photoImage, ring } from "./overlay.js";
import { cardLength } from "./quads.js";

/** @import { Content } from "../html.js" */
/** @import { OpenRound } from "./round.js" */
/** @import { Point } from "./types.js" */

const PIN_RADIUS_PX = { least: 6.5, leastStack: 10, most: 15 };
const PIN_RADIUS_CARDS = 0.17;

/** @param {{round: OpenRound, photo: string, byHand: boolean, children?: Content}} props The children are more tools. */
export function Viewer({ round, photo, byHand, children }) {
  const { draft, marked, players } = round;
  const { review } = marked;
  const [{ size }, shows, length] = [review.photos[photo], shownBy(review.photos[photo]), cardLength(review, photo)];
  const doubts = round.sheet.questions.flatMap(({ group }) => group).filter((doubt) => doubt.photo === photo);
  const zoom = useMemo(() => new Zoom(size), []);
  // The corners tapped so far of an area to leave out, and the player whose cards each tap marks.
  const [corners, setCorners] = useState(/** @type {Point[] | null} */ (null));
  const [marking, setMarking] = useState(/** @type {string | null} */ (null));
  const [isListed, setListed] = useState(false);
  useLayoutEffect(() => {
    if (byHand && shows === "backs") markFor(players[0].id);
  }, [byHand]);

  /** In the photo's pixels. @param {number} scale */
  function pinRadius(scale) {
    const share = shows === "backs" ? PIN_RADIUS_CARDS : 1.5 * PIN_RADIUS_CARDS;
    const least = shows === "stacks" ? PIN_RADIUS_PX.leastStack : PIN_RADIUS_PX.least;
    return Math.min(Math.max(length * share, least * scale), PIN_RADIUS_PX.most * scale);
  }

  /** @param {string | null} player */
  function markFor(player) {
    setMarking(player);
    setCorners(null);
  }

  /** @param {Point} point */
  async function onTap(point) {
    const [area, scale] = [areaAt(review, photo, point), zoom.scale.value];
    if (corners?.length) {
      draft.edit((review) => leaveOut(review, photo, corners[0], point));
      setCorners(null);
    } else if (corners) {
      setCorners([point]);
    } else if (area) {
      await restore(round, area.id);
    } else if (marking) {
      const spot = whereCounted(review, spotNear(review, photo, point, pinRadius(scale), doubts));
      const isTheirs = markOf(review, spot)?.owner === marking;
      draft.edit((review) => (isTheirs ? removeCard(review, spot) : giveTo(review, spot, marking)));
    } else {
      await editCard(round, spotNear(review, photo, point, usualReach(review, photo, scale), doubts));
    }
  }

  /** @param {string} label @param {unknown} isOn @param {() => void} onClick */
  const toggle = (label, isOn, onClick) =>
    h("button.button.small", { "aria-pressed": Boolean(isOn), onClick }, t(label));
  return h(
    "div.viewer",
    marking && ownerButtons(players, marking, markFor),
    h(
      Zoomed,
      {
        zoom,
        onTap,
        pin: (scale) => pinRadius(scale) / 10,
        sight: true,
        class: "picture",
        tabindex: 0,
        role: "application",
        "aria-label": t("viewer.label"),
        // Each tap puts a mark under the finger, and the next card is less than a fingertip away.
        "data-repeats": marking ? "" : undefined,
      },
      photoImage(marked, photo),
      overlay(marked, photo, doubts),
      corners?.map((corner) => ring(corner, length / 10)),
    ),
    h(
      "div.tools",
      zoom.buttons(),
      shows === "backs" && toggle("viewer.mark", marking, () => markFor(marking ? null : players[0].id)),
      toggle("viewer.leave-out", corners, () => setCorners(corners ? null : [])),
      children,
    ),
    h(
      "p.hint",
      { "aria-live": "polite", class: classes({ urgent: corners || marking }) },
      t(corners ? `viewer.corner-${corners.length}` : `viewer.hint-${marking ? "marking" : shows}`),
    ),
    marksOn(review, photo).some(({ id }) => isRepeat(review, id)) && h("p.hint", t("viewer.repeats")),
    h(
      "details",
      { onToggle: (event) => setListed(event.currentTarget.open) },
      h("summary", t("viewer.list")),
      isListed && cardList(round, photo, zoom),
    ),
  );
}

/** @param {OpenRound} round @param {string} photo @param {Zoom} zoom */
function cardList(round, photo, zoom) {
  const { review, players } = round.marked;
  const add = () => editCard(round, { photo, place: zoom.aim.value.map(Math.round) });
  /** @param {string} key @param {string} label @param {() => unknown} onClick */
  const entry = (key, label, onClick) => h("button.button.small", { key, onClick }, label);
  return h(
    "div.card-list",
    answer([icon("plus"), t(`card.add-${shownBy(review.photos[photo])}`)], add, "small"),
    marksOn(review, photo).map((mark, index) => {
      const card = describeCard(mark, review.photos[photo].kind, players);
      const label = counts(review, mark) && !isRepeat(review, mark.id) ? card : t("card.uncounted", { card });
      return entry(mark.id, `${index + 1}. ${label}`, () => editCard(round, { photo, mark: mark.id }));
    }),
    areasOn(review, photo).map(({ id }) => entry(id, t("viewer.area"), () => restore(round, id))),
  );
}

/** @param {OpenRound} round @param {string} area */
async function restore({ draft }, area) {
  if (await confirmed(t("viewer.restore"), [], t("viewer.restore-yes")))
    draft.edit((review) => delete review.areas[area]);
}
