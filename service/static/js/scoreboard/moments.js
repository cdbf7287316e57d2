// Tells the game's news, and keeps each big moment on the screen for a while.

import { announce } from "../parts/notices.js";
import { useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { say, wordsFor } from "./announcer.js";
import { news } from "./standings.js";

/** @import { News } from "./standings.js" */
/** @typedef {{[Item in News as Item["kind"]]?: Item}} Moments */

const BLITZ_SHOWN_MS = 2000;
const REVEAL_SHOWN_MS = 15_000;
/** The last round is told before its winner is, at the pace of `.reveal li` in the style sheet. */
const REVEAL_TURN_MS = 800;

/** The latest news of each kind, while it lasts. @param {import("../video/filmed.js").Filmed} filmed */
export function useMoments(filmed) {
  const [moments, setMoments] = useState(/** @type {Moments} */ ({}));
  const before = useRef(filmed);
  useLayoutEffect(() => {
    const suspenseMs = REVEAL_TURN_MS * (filmed.game.players.length + 1);
    const lastsMs = { blitz: BLITZ_SHOWN_MS, round: REVEAL_SHOWN_MS, leader: 0, winner: suspenseMs };
    for (const item of news(before.current, filmed)) {
      const words = wordsFor(item, filmed.game);
      announce(words);
      say(words);
      const end = () => setMoments((now) => (now[item.kind] === item ? { ...now, [item.kind]: undefined } : now));
      setMoments((now) => ({ ...now, [item.kind]: item }));
      setTimeout(end, lastsMs[item.kind]);
    }
    before.current = filmed;
  }, [filmed]);
  return moments;
}
