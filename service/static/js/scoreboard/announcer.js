// Calls the game aloud, with the browser's own voices.

import { recall, remember } from "../memory.js";
import { signal } from "../vendor/preact.js";
import { language, t } from "../words.js";
import { inOrderOfReveal } from "./standings.js";

const VOICE_LANGUAGES = { en: ["en"], nb: ["nb", "no", "nn"] };

export const canSpeak = "speechSynthesis" in window;

export const isAnnouncing = signal(canSpeak && recall("announcer") === "on");

/** Returns false if the browser has no voice for the page's language. @param {boolean} on */
export function setAnnouncing(on) {
  isAnnouncing.value = on;
  remember("announcer", on ? "on" : null);
  speechSynthesis.cancel();
  return say(t("voice.on"));
}

/** @param {import("./standings.js").News} item @param {import("../types.js").Game} game */
export function wordsFor(item, game) {
  if (item.kind === "round") {
    const scores = inOrderOfReveal(item.round).map(({ name, points, provisional }) => {
      const [plus, minus] = provisional ? ["voice.about", "voice.about-minus"] : ["voice.points", "voice.minus"];
      return t(points < 0 ? minus : plus, { name, n: Math.abs(points) });
    });
    return [t("voice.round", { n: item.round.number }), ...scores].join(" ");
  }
  if (item.kind !== "blitz") return t(`voice.${item.kind}`, item);
  const caller = game.players.find((player) => player.id === item.caller);
  return caller ? t("voice.blitz-by", caller) : t("voice.blitz");
}

/** @param {string} text */
export function say(text) {
  if (!isAnnouncing.peek()) return true;
  // Any other voice sends the players' names to the browser's maker, and is silent offline.
  const voices = speechSynthesis
    .getVoices()
    .filter((voice) => voice.localService && VOICE_LANGUAGES[language].includes(voice.lang.split(/[-_]/)[0]));
  if (!voices.length) return false;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.voice = voices.find((voice) => voice.default) || voices[0];
  utterance.lang = utterance.voice.lang;
  speechSynthesis.speak(utterance);
  return true;
}

// Chrome fetches its voices when it is first asked for them, and answers that first time with none.
if (isAnnouncing.peek()) speechSynthesis.getVoices();
