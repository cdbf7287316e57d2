// Shows the screen that the address names.

import { pause, Refusal } from "./api.js";
import { byId, h, redraw } from "./dom.js";
import { followLinks } from "./navigation.js";
import { closeDialogs } from "./parts/dialogs.js";
import { notify } from "./parts/notices.js";
import { errorText, language, t } from "./words.js";

/** @typedef {import("./navigation.js").Screen} Screen */

/** @param {[RegExp, Screen][]} screens @param {Screen} otherwise */
export function showScreens(screens, otherwise) {
  let visit = new AbortController();

  function arrive() {
    visit.abort();
    visit = new AbortController();
    closeDialogs();
    const [pattern, screen] = screens.find(([each]) => each.test(location.hash)) || [/^/, otherwise];
    return show(visit.signal, screen, (location.hash.match(pattern) || []).slice(1));
  }

  document.documentElement.lang = language;
  followLinks();
  addEventListener("hashchange", arrive);
  // Whatever a tap started, its failure is shown.
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Refusal) event.preventDefault();
    notify(errorText(event.reason), { trouble: true });
  });
  arrive();
}

/** @param {AbortSignal} signal @param {Screen} screen @param {string[]} ids */
async function show(signal, screen, ids) {
  while (!signal.aborted) {
    try {
      return present(signal, await screen(signal, ...ids));
    } catch (error) {
      present(signal, troubleScreen(error));
      if (!(error instanceof Refusal)) throw error;
      if (!error.transient) return;
      await pause();
    }
  }
}

/** @param {AbortSignal} signal @param {HTMLElement} content */
function present(signal, content) {
  if (signal.aborted) return;
  redraw(byId("screen"), content);
  byId("screen").inert = false;
  const heading = content.querySelector("h1") || content;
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
