// A filmed round in its review: the plays, their replay, keeping its film, and taking back its end.

import { call, get } from "../api.js";
import { keepFresh } from "../changes.js";
import { h, redraw, whenChanged } from "../dom.js";
import { cameraLink, go } from "../navigation.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { ownerButtons } from "../review/answers.js";
import { t } from "../words.js";
import { clipPlayer } from "./clip.js";
import { cardName, videoPath } from "./filmed.js";
import { givePlay } from "./giving.js";

/** The slow-motion clip of a play, or null if its round has no film. */
export function clipOf(gameId, review, play) {
  const { film, size } = review.photos[play.photo];
  if (!film || typeof play.time !== "number") return null;
  const at = review.marks[play.mark].at.map((pixel, axis) => pixel / size[axis]);
  return clipPlayer(gameId, { film, time: play.time, at });
}

export function filmPanel(signal, draft) {
  const [playOn, list, keeping] = [h("div.stack"), h("div.stack"), h("div.stack", { role: "status" })];
  const element = h("section.panel.film", playOn, list, keeping);
  const [drawPlayOn, drawList, drawKeeping] = [playOn, list, keeping].map(whenChanged);

  async function learnWhetherResumable() {
    const { scene } = await get(videoPath(draft.game));
    const place = draft.round ?? draft.id;
    const resume = once(async () => {
      const request = () => call("POST", `${videoPath(draft.game)}/actions`, { action: "play-on", draft: place });
      await draft.discard(request);
      // The review is on its way out by now.
      addEventListener("hashchange", () => go(cameraLink({ id: draft.game })), { once: true });
    });
    const offered = scene?.resumable === place;
    drawPlayOn(offered, () => offered && h("button.button", { onclick: resume }, icon("undo"), t("replay.play-on")));
  }

  async function keep() {
    redraw(keeping, h("p.banner", h("span.spinner"), t("replay.keeping")));
    try {
      const path = await call("POST", `${videoPath(draft.game)}/kept`, { round: draft.round });
      const href = `/internal/kept/${path.split(/[\\/]/).pop()}`;
      redraw(keeping, h("p.banner.good", icon("check"), t("replay.kept")), h("code.block", path), [
        h("p.banner", icon("eye"), t("trust.room")),
        h("a.button", { href, download: true }, icon("download"), t("trust.download")),
      ]);
    } catch (error) {
      redraw(keeping, keepOffer());
      throw error;
    }
  }

  const keepOffer = () =>
    draft.round
      ? [
          h("button.button", { onclick: once(keep) }, icon("download"), t("replay.keep")),
          h("p.hint", `${t("replay.keep-hint")} ${t("trust.room")}`),
        ]
      : h("p.hint", t("replay.keep-later"));

  function update(players) {
    const { review } = draft;
    element.hidden = !Object.values(review.photos).some((photo) => photo.film);
    if (element.hidden) return;
    const plays = Object.entries(review.plays)
      .map(([id, play]) => ({ ...play, id }))
      .filter((play) => typeof play.time === "number")
      .sort((a, b) => a.time - b.time);
    drawList([plays, players], () => plays.length > 0 && replay(draft, plays, players));
    drawKeeping(draft.round, keepOffer);
  }

  keepFresh(signal, learnWhetherResumable).catch(() => {});
  return { element, update };
}

function replay(draft, plays, players) {
  const piles = [...new Set(plays.map((play) => play.mark))].map((mark) => plays.filter((play) => play.mark === mark));
  const show = (play) => () =>
    replayPile(
      draft,
      piles.find((pile) => pile.includes(play)),
      play,
      players,
    );
  const pileButton = (pile) => {
    const top = pile.at(-1);
    const label = t("replay.pile", { card: cardName(top) });
    return h(`button.played-card.face-${top.colour}`, { "aria-label": label, onclick: show(top) }, top.number);
  };
  const line = (play) =>
    h(
      "li",
      h(
        "button",
        { onclick: show(play) },
        h("small", minutes(play.time - plays[0].time)),
        h(`span.played-card.face-${play.colour}`, { "aria-hidden": true }, play.number),
        h("span.unseen", cardName(play)),
        playedBy(play, players),
      ),
    );
  return [
    h("h2", t("replay.title")),
    h("div.played-cards", piles.map(pileButton)),
    h("details", h("summary", t("replay.plays", { n: plays.length })), h("ol.plays", plays.map(line))),
  ];
}

/** Any card of the pile can be picked, and given to another player. */
function replayPile(draft, pile, first, players) {
  const [clip, cards, owners] = [h("div.stack"), h("div.played-cards"), h("div.stack")];
  const showOwner = ({ id }) => {
    const give = (player) => {
      draft.edit((review) => givePlay(review, id, player));
      showOwner({ id });
    };
    redraw(owners, h("p", t("replay.counts-for")), ownerButtons(players, draft.review.plays[id]?.player, give, "give"));
  };
  const show = (play) => {
    const card = (each) =>
      h(
        `button.played-card.face-${each.colour}`,
        {
          "aria-label": cardName(each),
          "aria-pressed": each === play,
          "data-key": each.level,
          onclick: () => show(each),
        },
        each.number,
      );
    redraw(clip, clipOf(draft.game, draft.review, play));
    showOwner(play);
    redraw(cards, pile.map(card));
  };
  show(first);
  return openDialog(t("replay.title"), () => [clip, cards, owners]);
}

function playedBy(play, players) {
  const player = players.find(({ id }) => id === play.player);
  return player ? [badge(player), h("span.name", player.name)] : h("span.name", t("video.unknown"));
}

const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
