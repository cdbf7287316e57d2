// The one line on what the camera can see and what that gives. Nothing here touches the page.

/** With more, so many hands sort at once that the sorting can't be followed. */
const MOST_FOLLOWED_SORTERS = 4;

/**
 * The key of its text, and the players whom it names.
 * @param {import("./filmed.js").Scene} scene @param {number} players
 * @returns {{key: string, about: string[]}}
 */
export function sightLine({ sight, stacks, step }, players) {
  /** @param {string} key @param {string[]} about */
  const line = (key, about = []) => ({ key, about });
  if (stacks?.awaited.length) return line("sight.awaited", stacks.awaited);
  if (stacks?.unclear.length) return line("sight.unclear", stacks.unclear);
  if (stacks) return line("sight.stacks");
  if (sight.advice.length) return line(`placing.${sight.advice[0]}`);
  if (sight.view === "play" && !sight.hidden.length) return line("sight.table");
  if (sight.view === "play") return line(sight.hidden.length < players ? "sight.hidden" : "sight.centre", sight.hidden);
  const isSorting = step !== "deal" && step !== "play";
  if (players > MOST_FOLLOWED_SORTERS && (sight.view !== "above" || isSorting)) return line("sight.big-table");
  return line(sight.view === "above" && isSorting ? "sight.sorting" : `sight.${sight.view}`);
}
