// The live scores at the top of every other screen, while the camera goes on watching.

import { get } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { go, roundLink, videoLink } from "../navigation.js";
import { badge, dressed } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { t } from "../words.js";
import { rig } from "./rig.js";
import { troubleText } from "./stage.js";

const onVideoScreen = () => location.hash.includes("/video/");

export function watchStrip() {
  const [link, blitz] = [h("a"), h("button.button.small.gold", t("watch.blitz"))];
  const stop = h("button.round", { "aria-label": t("watch.stop"), onclick: once(() => rig.stop()) }, icon("close"));
  const element = h("aside.strip", { hidden: true, "aria-label": t("watch.strip") }, h("div", link, blitz, stop));
  const draw = whenChanged(link);
  let [asked, players] = [null, []];
  blitz.addEventListener(
    "click",
    once(() => rig.act("blitz")),
  );

  async function learnPlayers() {
    const game = await get(`/internal/games/${rig.gameId}`).catch(() => null);
    players = game ? dressed(game.players) : [];
    update();
  }

  function update() {
    element.hidden = rig.way !== "watch" || onVideoScreen();
    if (element.hidden) return;
    const [counts, trouble] = [rig.scene?.counts ?? {}, troubleText()];
    const roster = [rig.gameId, Object.keys(counts)].join();
    if (roster !== asked) learnPlayers((asked = roster));
    const state = t({ called: "watch.strip-called", seats: "seats.change" }[rig.scene?.step] ?? "watch.strip");
    link.href = videoLink({ id: rig.gameId }, "watch");
    blitz.hidden = !rig.scene?.cards;
    element.classList.toggle("trouble", Boolean(trouble));
    draw([counts, trouble, state, players], () => [
      icon(trouble ? "warning" : "eye"),
      h(trouble || blitz.hidden ? "span" : "span.unseen", trouble ?? state),
      !trouble &&
        !blitz.hidden &&
        players
          .filter((player) => player.id in counts)
          .map((player) => h("span.chip", badge(player), h("span.unseen", player.name), counts[player.id])),
    ]);
  }

  rig.addEventListener("change", update);
  rig.addEventListener("finished", () => {
    const review = roundLink({ id: rig.gameId });
    // Nobody is pulled away from another round's review, or from anything else that they are doing.
    if (onVideoScreen() || location.hash === `#/game/${rig.gameId}`) go(review);
    else notify(t("watch.finished"));
  });
  addEventListener("hashchange", () => {
    if (rig.way && !rig.watching && !onVideoScreen()) rig.release();
    update();
  });
  if (!onVideoScreen()) rig.resumeWatching();
  return element;
}
