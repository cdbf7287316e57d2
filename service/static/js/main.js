// The page: its screens, and what goes on whichever is showing.

import { feed } from "./changes.js";
import { h } from "./html.js";
import { icon } from "./parts/icons.js";
import { sendPending } from "./review/pending.js";
import { sendDigitsToActiveCell } from "./review/scores.js";
import { showScreens } from "./router.js";
import { boardScreen, currentBoardScreen } from "./scoreboard/board.js";
import { cameraScreen } from "./screens/camera.js";
import { decksScreen } from "./screens/decks.js";
import { guestScreen } from "./screens/guest.js";
import { helpScreen } from "./screens/help.js";
import { homeScreen } from "./screens/home.js";
import { recordingScreen } from "./screens/recording.js";
import { recordsScreen } from "./screens/records.js";
import { roundScreen } from "./screens/round.js";
import { newGameScreen, playersScreen } from "./screens/setup.js";
import { sheetScreen } from "./screens/sheet.js";
import { guardAgainstDoubleTaps } from "./taps.js";
import { Strip } from "./video/strip.js";
import { watchTheCamera } from "./video/watching.js";
import { t } from "./words.js";

/** @type {[RegExp, import("./navigation.js").Screen][]} */
const SCREENS = [
  [/^#\/new$/, newGameScreen],
  [/^#\/records$/, recordsScreen],
  [/^#\/decks$/, decksScreen],
  [/^#\/help$/, helpScreen],
  [/^#\/game\/(\w+)$/, sheetScreen],
  [/^#\/game\/(\w+)\/players$/, playersScreen],
  [/^#\/game\/(\w+)\/round(?:\/(\w+))?$/, roundScreen],
  [/^#\/game\/(\w+)\/camera$/, cameraScreen],
  [/^#\/game\/(\w+)\/recording$/, recordingScreen],
  [/^#\/game\/(\w+)\/board$/, boardScreen],
  [/^#\/board$/, currentBoardScreen],
  [/^#\/game\/(\w+)\/me$/, guestScreen],
];

const header = h(
  "header",
  { id: "top" },
  h(
    "nav",
    h("a.brand", { href: "#/" }, h("img", { src: "/static/icon.svg", alt: "" }), "blitzcam"),
    h("a", { href: "#/decks" }, icon("cards"), t("nav.decks")),
    h("a", { href: "#/help" }, icon("help"), t("nav.help")),
  ),
);

guardAgainstDoubleTaps();
sendDigitsToActiveCell();
feed.listen();
sendPending();
watchTheCamera();
showScreens(SCREENS, homeScreen, [header, h(Strip)]);
