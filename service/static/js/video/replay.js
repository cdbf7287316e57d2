// A filmed round in its review: the plays, their replay, keeping its film, and taking back its end.

import { call, get } from "../api.js";
import { keepFresh } from "../changes.js";
import { useWhileShown } from "../hooks.js";
import { h } from "../html.js";
import { cameraLink, go } from "../navigation.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { answer, ownerButtons } from "../review/answers.js";
import { photosOf, withIds } from "../review/counts.js";
import { useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { Clip } from "./clip.js";
import { cardName, videoPath } from "./filmed.js";
import { givePlay } from "./giving.js";

/** @import { Draft } from "../review/draft.js" */
/** @import { OpenRound } from "../review/round.js" */
/** @import { Play, Review, WithId } from "../review/types.js" */

/** The slow-motion clip of a play, or null if its round has no film. @param {string} gameId @param {Review} review @param {Play} play */
export function clipOf(gameId, review, play) {
  const { film, size } = review.photos[play.photo];
  if (!film || typeof play.time !== "number") return null;
  const at = review.marks[play.mark].at.map((pixel, axis) => pixel / size[axis]);
  return h(Clip, { key: `${play.mark} ${play.level}`, gameId, moment: { film, time: play.time, at }, controls: true });
}

/** @param {OpenRound} round */
export function filmPanel(round) {
  const { draft } = round;
  if (!photosOf(draft.review).some((photo) => photo.film)) return null;
  return h("section.panel.film", h(PlayOn, { draft }), replay(round), h(Keeping, { draft }));
}

/** @param {{draft: Draft}} props */
function PlayOn({ draft }) {
  const [[resumable, setResumable], place] = [useState(null), draft.round ?? draft.id];
  const learn = async () => setResumable((await get(videoPath(draft.game))).scene?.resumable);
  useWhileShown((visit) => keepFresh(visit, learn).catch(() => {}));
  const resume = once(async () => {
    await draft.discard(() => call("POST", `${videoPath(draft.game)}/actions`, { action: "play-on", draft: place }));
    // The review is on its way out by now.
    addEventListener("hashchange", () => go(cameraLink({ id: draft.game })), { once: true });
  });
  return resumable === place && answer([icon("undo"), t("replay.play-on")], resume);
}

/** @param {{draft: Draft}} props */
function Keeping({ draft }) {
  const [isBusy, setBusy] = useState(false);
  const [path, setPath] = useState("");
  const keep = () => {
    setBusy(true);
    return call("POST", `${videoPath(draft.game)}/kept`, { round: draft.round })
      .then(setPath)
      .finally(() => setBusy(false));
  };

  function content() {
    if (!draft.round) return h("p.hint", t("replay.keep-later"));
    if (path) {
      const href = `/internal/kept/${path.split(/[\\/]/).pop()}`;
      return [
        h("p.banner.good", icon("check"), t("replay.kept")),
        h("code.block", path),
        h("p.banner", icon("eye"), t("trust.room")),
        h("a.button", { href, download: "" }, icon("download"), t("trust.download")),
      ];
    }
    if (isBusy) return h("p.banner", h("span.spinner"), t("replay.keeping"));
    return [
      answer([icon("download"), t("replay.keep")], keep),
      h("p.hint", `${t("replay.keep-hint")} ${t("trust.room")}`),
    ];
  }

  return h("div.stack", { role: "status" }, content());
}

/** @param {OpenRound} round */
function replay(round) {
  const plays = withIds(round.draft.review.plays)
    .flatMap(({ time, ...play }) => (typeof time === "number" ? [{ ...play, time }] : []))
    .sort((a, b) => a.time - b.time);
  if (!plays.length) return null;
  /** @param {WithId<Play>} first */
  const show = (first) => () => {
    const [pile, { review }] = [plays.filter(({ mark }) => mark === first.mark), round.draft];
    return openDialog(t("replay.title"), () => h(PileReplay, { round, review, pile, first }));
  };
  const tops = [...new Map(plays.map((play) => [play.mark, play])).values()].map((top) => {
    const label = t("replay.pile", { card: cardName(top) });
    return h(`button.played-card.face-${top.colour}`, { "aria-label": label, onClick: show(top) }, top.number);
  });
  const lines = plays.map((play) => {
    const player = round.players.find(({ id }) => id === play.player);
    return h(
      "li",
      h(
        "button",
        { onClick: show(play) },
        h("small", minutes(play.time - plays[0].time)),
        h(`span.played-card.face-${play.colour}`, { "aria-hidden": true }, play.number),
        h("span.unseen", cardName(play)),
        player && badge(player),
        h("span.name", player ? player.name : t("video.unknown")),
      ),
    );
  });
  return h(
    "div.stack",
    h("h2", t("replay.title")),
    h("div.played-cards", tops),
    h("details", h("summary", t("replay.plays", { n: plays.length })), h("ol.plays", lines)),
  );
}

/**
 * Any card of the pile can be picked, and given to another player.
 * @param {{round: OpenRound, review: Review, pile: WithId<Play>[], first: WithId<Play>}} props `review` has the pile.
 */
function PileReplay({ round: { draft, players }, review, pile, first }) {
  const [play, pick] = useState(first);
  const cards = pile.map((each) =>
    h(
      `button.played-card.face-${each.colour}`,
      { "aria-label": cardName(each), "aria-pressed": each === play, onClick: () => pick(each) },
      each.number,
    ),
  );
  const owners = ownerButtons(players, draft.review.plays[play.id]?.player, (player) =>
    draft.edit((review) => givePlay(review, play.id, player)),
  );
  return [
    h("div.stack", clipOf(draft.game, review, play)),
    h("div.played-cards", cards),
    h("div.stack", h("p", t("replay.counts-for")), owners),
  ];
}

/** @param {number} seconds */
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
