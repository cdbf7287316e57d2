// The camera's screen: the scoreboard, with the picture and whatever the players are asked beside it.

import { classes, h } from "../html.js";
import { withBadges } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { isAsking, Question } from "../provisional/question.js";
import { Sliding } from "../provisional/sliding.js";
import { Scoreboard } from "../scoreboard/board.js";
import { hasLiveCamera } from "../video/camera.js";
import { capture, isOthers } from "../video/capture.js";
import { liveFilmed } from "../video/filmed.js";
import { Leftovers } from "../video/leftovers.js";
import { showCameraMenu } from "../video/menu.js";
import { Sight } from "../video/sight.js";
import { Stage } from "../video/stage.js";
import { mainControl } from "../video/steps.js";
import { ownerless, Whose } from "../video/whose.js";
import { t } from "../words.js";

/** @import { Screen } from "../navigation.js" */
/** @import { Filmed } from "../video/filmed.js" */

/** @type {Screen} */
export async function cameraScreen(visit, gameId) {
  const filmed = await liveFilmed(visit, gameId);
  const { game, scene } = filmed.value;
  if (!visit.aborted && !game.winner && !isOthers(scene) && hasLiveCamera()) capture.start(gameId);
  const onClick = () => showCameraMenu(filmed.value);
  const menu = h("button", { "aria-label": t("video.menu"), onClick }, icon("more"));
  return () => {
    const side = !filmed.value.game.winner && h(Side, { filmed: filmed.value });
    return h(Scoreboard, { filmed: filmed.value, side, menu, class: "camera-screen" });
  };
}

/** One thing is asked at a time, so that eight players still fit on a phone. @param {{filmed: Filmed}} props */
function Side({ filmed }) {
  const { game, scene } = filmed;
  const players = withBadges(game.players).filter((player) => player.status === "playing");
  const [whose, asksANumber] = [ownerless(filmed), isAsking(filmed)];
  const asked = whose?.canWait && asksANumber ? null : whose;
  const tapping = asked || asksANumber ? [] : players.filter(({ id }) => scene?.unseen.includes(id));
  return h(
    "div.camera-side",
    { class: classes({ asking: asked || asksANumber || tapping.length }) },
    h("div.view", h(Stage, { filmed, players }), h(Sight, { filmed, players })),
    asked && h(Whose, { filmed, asked }),
    h(Question, { filmed, speaks: true, hidden: Boolean(asked) }),
    h(Sliding, { filmed, speaks: true }),
    scene &&
      tapping.length > 0 &&
      h(Leftovers, { key: `${scene.film} ${scene.round}`, gameId: game.id, scene, players: tapping }),
    mainControl(filmed),
  );
}
