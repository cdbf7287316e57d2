// Shows the screen that the address names.

import { pause, Refusal } from "./api.js";
import { feed } from "./changes.js";
import { byId, h, redraw } from "./dom.js";
import { followLinks } from "./navigation.js";
import { closeDialogs } from "./parts/dialogs.js";
import { icon } from "./parts/icons.js";
import { notify } from "./parts/notices.js";
import { sendPending } from "./review/pending.js";
import { decksScreen } from "./screens/decks.js";
import { guestScreen } from "./screens/guest.js";
import { helpScreen } from "./screens/help.js";
import { homeScreen } from "./screens/home.js";
import { recordsScreen } from "./screens/records.js";
import { roundScreen } from "./screens/round.js";
import { newGameScreen, playersScreen } from "./screens/setup.js";
import { sheetScreen } from "./screens/sheet.js";
import { videoScreen } from "./screens/video.js";
import { guardAgainstDoubleTaps } from "./taps.js";
import { watchStrip } from "./video/strip.js";
import { errorText, language, t } from "./words.js";

/** @type {[RegExp, import("./navigation.js").Screen][]} */
const SCREENS = [
  [/^#\/new$/, newGameScreen],
  [/^#\/records$/, recordsScreen],
  [/^#\/decks$/, decksScreen],
  [/^#\/help$/, helpScreen],
  [/^#\/game\/(\w+)$/, sheetScreen],
  [/^#\/game\/(\w+)\/players$/, playersScreen],
  [/^#\/game\/(\w+)\/round(?:\/(\w+))?$/, roundScreen],
  [/^#\/game\/(\w+)\/video\/(\w+)$/, videoScreen],
  [
    /^#\/game\/(\w+)\/board$/,
    async (signal, game) => (await import("./scoreboard/board.js")).boardScreen(signal, game),
  ],
  [/^#\/game\/(\w+)\/me$/, guestScreen],
];

let visit = new AbortController();

async function showScreen() {
  visit.abort();
  visit = new AbortController();
  closeDialogs();
  const { signal } = visit;
  const [pattern, screen] = SCREENS.find(([each]) => each.test(location.hash)) ?? [/^/, homeScreen];
  const ids = location.hash.match(pattern)?.slice(1) ?? [];
  while (!signal.aborted) {
    try {
      return present(signal, await screen(signal, ...ids));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      present(signal, troubleScreen(error));
      if (!error.transient) return;
      await pause();
    }
  }
}

/** @param {AbortSignal} signal @param {HTMLElement} content */
function present(signal, content) {
  if (signal.aborted) return;
  redraw(byId("screen"), content);
  const heading = content.querySelector("h1") ?? content;
  document.title = `${heading.textContent} · blitzcam`;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {Refusal} error */
function troubleScreen(error) {
  return h(
    "section.panel.empty",
    h("h1", t(error.transient ? "trouble.waiting" : "trouble.title")),
    h("p", errorText(error)),
    h("a.button", { href: "#/" }, t("nav.games")),
  );
}

document.documentElement.lang = language;
redraw(
  byId("top"),
  h(
    "nav",
    h("a.brand", { href: "#/" }, h("img", { src: "/static/icon.svg", alt: "" }), "blitzcam"),
    h("a", { href: "#/decks" }, icon("cards"), t("nav.decks")),
    h("a", { href: "#/help" }, icon("help"), t("nav.help")),
  ),
);
byId("top").after(watchStrip());

followLinks();
addEventListener("hashchange", showScreen);
// Whatever a tap started, its failure is shown.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  notify(errorText(event.reason), { trouble: true });
});
guardAgainstDoubleTaps();
feed.listen();
sendPending();
showScreen();
