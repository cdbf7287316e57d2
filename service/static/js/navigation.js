// Moves between screens.

import { signal } from "./vendor/preact.js";

/**
 * Loads what it needs, and gives the component that draws it, with an `h1`. `visit` is aborted when the user leaves,
 * and `ids` are those in its address.
 * @typedef {(visit: AbortSignal, ...ids: string[]) => Promise<() => import("./html.js").Content>} Screen
 */
/** @typedef {{id: string}} Identified */

/** @param {Identified} game */
export const gameLink = (game) => `#/game/${game.id}`;
/** @param {Identified} game */
export const boardLink = (game) => `${gameLink(game)}/board`;
/** @param {Identified} game */
export const guestLink = (game) => `${gameLink(game)}/me`;
/** @param {Identified} game @param {Identified | null} [round] */
export const roundLink = (game, round) => `${gameLink(game)}/round${round ? `/${round.id}` : ""}`;
/** @param {Identified} game */
export const cameraLink = (game) => `${gameLink(game)}/camera`;
/** @param {Identified} game */
export const recordingLink = (game) => `${gameLink(game)}/recording`;

// Each entry of the browser's history knows the addresses before it. Going to one of those steps back to it, so that
// an evening of rounds leaves Back with no more steps than the first.

const address = () => location.hash || "#/";
/** @type {string[]} The addresses up to the present one. */
let trail = [];
let steppingBack = false;

/** The screen stays until the next has loaded, but is done with. */
export const isLeaving = signal(false);

export const previousAddress = () => trail[trail.length - 2];

let left = "";
/** The screen that was shown before this one, since the page was loaded. */
export const cameFrom = () => left;

/** @param {string} link */
export function go(link) {
  travel(link, false);
}

/**
 * For a screen that is finished with, so that Back doesn't return to it.
 * @param {string} link
 */
export function moveOn(link) {
  travel(link, true);
}

/** @param {string} link @param {boolean} replacing */
function travel(link, replacing) {
  if (steppingBack || link === address()) return;
  isLeaving.value = true;
  if (trail.includes(link)) {
    steppingBack = true;
    history.go(trail.lastIndexOf(link) + 1 - trail.length);
    return;
  }
  trail = [...(replacing ? trail.slice(0, -1) : trail), link];
  location[replacing ? "replace" : "assign"](link);
  // WebKit gives the new entry the state of the one that it replaces.
  history.replaceState({ trail }, "");
}

function noteArrival() {
  trail = (history.state && history.state.trail) || [...trail, address()];
  history.replaceState({ trail }, "");
}

export function followLinks() {
  history.scrollRestoration = "manual";
  noteArrival();
  addEventListener("popstate", () => {
    steppingBack = false;
  });
  addEventListener("hashchange", (event) => {
    left = new URL(event.oldURL).hash;
    noteArrival();
  });
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest('a[href^="#/"]');
    const link = anchor && anchor.getAttribute("href");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link);
  });
}
