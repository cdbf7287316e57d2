// Shows the screen that the address names.

import { pause, Refusal } from "./api.js";
import { h } from "./html.js";
import { followLinks, isLeaving } from "./navigation.js";
import { closeDialogs, Dialogs } from "./parts/dialogs.js";
import { Notices, notify } from "./parts/notices.js";
import { batch, render, signal, useErrorBoundary, useLayoutEffect, useRef } from "./vendor/preact.js";
import { errorText, language, t } from "./words.js";

/** @import { Content } from "./html.js" */
/** @import { Screen } from "./navigation.js" */

/** The last screen stays until the next has loaded. */
const shown = signal(/** @type {(() => Content) | null} */ (null));

/** @param {[RegExp, Screen][]} screens @param {Screen} otherwise @param {Content} [top] Stands above every screen. */
export function showScreens(screens, otherwise, top) {
  let visit = new AbortController();

  function arrive() {
    visit.abort();
    visit = new AbortController();
    closeDialogs();
    const [pattern, screen] = screens.find(([each]) => each.test(location.hash)) || [/^/, otherwise];
    return load(visit.signal, screen, (location.hash.match(pattern) || []).slice(1));
  }

  document.documentElement.lang = language;
  document.body.textContent = "";
  render([top, h(Main), h(Notices), h(Dialogs)], document.body);
  followLinks();
  addEventListener("hashchange", arrive);
  // Whatever a tap started, its failure is shown.
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Refusal) event.preventDefault();
    notify(errorText(event.reason), { trouble: true });
  });
  arrive();
}

/** @param {AbortSignal} visit @param {Screen} screen @param {string[]} ids */
async function load(visit, screen, ids) {
  /** @param {() => Content} view */
  const show = (view) =>
    visit.aborted ||
    batch(() => {
      shown.value = view;
      isLeaving.value = false;
    });
  while (!visit.aborted) {
    try {
      return show(guarded(await screen(visit, ...ids)));
    } catch (error) {
      show(() => trouble(error));
      if (!(error instanceof Refusal)) throw error;
      if (!error.transient) return;
      await pause();
    }
  }
}

/** A screen that can't be drawn says so, as one that can't be loaded does. @param {() => Content} view */
const guarded = (view) =>
  function Guarded() {
    const [error] = useErrorBoundary((cause) => void Promise.reject(cause));
    return error ? trouble(error) : h(view);
  };

function Main() {
  const [view, main] = [shown.value, useRef(/** @type {HTMLElement | null} */ (null))];
  useLayoutEffect(() => {
    const heading = main.current && main.current.querySelector("h1");
    if (!heading) return;
    document.title = `${heading.textContent} · blitzcam`;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);
  return h("main", { id: "screen", ref: main, inert: isLeaving.value }, view && h(view));
}

/** @param {Refusal} error */
function trouble(error) {
  return h(
    "section.panel.empty",
    h("h1", t(error.transient ? "trouble.waiting" : "trouble.title")),
    h("p", errorText(error)),
    h("a.button", { href: "#/" }, t("nav.games")),
  );
}
