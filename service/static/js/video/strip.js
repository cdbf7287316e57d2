// At the top of a game's screens on every device: the round being filmed, and what the camera asks.

import { classes, h } from "../html.js";
import { cameraLink, recordingLink, roundLink } from "../navigation.js";
import { badge, withBadges } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";
import { stopFilming } from "./actions.js";
import { capture } from "./capture.js";
import { questionText } from "./filmed.js";
import { troubleText } from "./sight.js";
import { address, isOnVideoScreen, watched } from "./watching.js";

export function Strip() {
  const filmed = watched.value;
  if (!filmed || isOnVideoScreen.value) return null;
  const { game, scene, question } = filmed;
  const [isOwn, isRecording] = [capture.films(game), scene?.recording && !scene.recording.done];
  const isLive = (isOwn || isRecording || scene?.under_way || scene?.filming) && !game.winner;
  const isAsking = scene?.seat || (question && address.value !== roundLink(game));
  if (!isLive && !isAsking) return null;

  const trouble = isOwn ? troubleText(scene) : scene?.under_way && !scene.filming && !isRecording && t("video.paused");
  const counts = scene?.under_way && !trouble ? scene.counts : {};
  const players = withBadges(game.players).filter((player) => player.id in counts);
  const screen = scene?.recording ? recordingLink(game) : cameraLink(game);
  const stop = { "aria-label": t("video.stop"), onClick: once(() => stopFilming(filmed)) };
  return h(
    "aside.strip",
    { "aria-label": t("video.strip"), class: classes({ trouble }) },
    isLive &&
      h(
        "div",
        h(
          "a",
          { href: screen },
          icon(trouble ? "warning" : "eye"),
          h(players.length ? "span.unseen" : "span", trouble || t(isRecording ? "recording.following" : "video.strip")),
          players.map((player) => h("span.chip", badge(player), h("span.unseen", player.name), counts[player.id])),
        ),
        !isRecording && h("button.round", stop, icon("close")),
      ),
    isAsking &&
      h(
        "a.asking",
        { href: scene?.seat ? screen : roundLink(game) },
        icon("help"),
        h("span", questionText(filmed)),
        icon("next"),
      ),
  );
}
