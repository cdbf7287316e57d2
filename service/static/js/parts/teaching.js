// The dialog that teaches a deck: a photo, a look at the cards that were found in it, and a check of what was learned.

import { call, get } from "../api.js";
import { chooseFiles, takePhoto } from "../capture/sources.js";
import { useFocusIn } from "../hooks.js";
import { h } from "../html.js";
import { useEffect, useRef, useSignal } from "../vendor/preact.js";
import { errorText, has, t } from "../words.js";
import { once, range } from "./controls.js";
import { confirmed, openDialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { notify } from "./notices.js";
import { OutlineEditor } from "./outlines.js";

/** @import { Content } from "../html.js" */
/** @import { Decks } from "../types.js" */
/** @import { Outline, OutlinedPhoto } from "./outlines.js" */
/** @typedef {{name: string, backs: number, found_again: boolean}} Learned */
/**
 * @typedef {object} Lesson
 * @property {OutlinedPhoto & {blob: Blob}} [photo]
 * @property {Outline[]} chosen The outlines to learn from.
 * @property {string} [busy] The key of the words for what is being waited for.
 * @property {{text: string, file?: File}} [trouble] With the `file` if it is to be sent again.
 * @property {Learned} [doubtful] What was learned, if it needs a word before it is used.
 */

/** @param {string} name */
export const forgetDeck = (name) => call("DELETE", `/internal/decks?name=${encodeURIComponent(name)}`);

/** @returns {Promise<Decks>} */
export const getDecks = () => get("/internal/decks");

/** @type {(a: string, b: string) => boolean} */
const sameName = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** Decks are picked by their pictures, so nobody has to think of a name. A removed deck's stays with its players. */
export async function freeDeckName() {
  const { taught, holders } = await getDecks();
  const taken = [...taught, ...Object.keys(holders)];
  const names = range(1, taken.length + 1).map((n) => t("teach.numbered", { n }));
  return names.filter((name) => !taken.some((other) => sameName(other, name)))[0];
}

/** @returns {Promise<string | undefined>} The name of the deck to play with. */
export async function teachDeck() {
  const suggestion = await freeDeckName();
  return openDialog(t("teach.title"), (close) => h(LessonForm, { suggestion, close }));
}

/** @param {{suggestion: string, close: (deck: string) => void}} props */
function LessonForm({ suggestion, close }) {
  const [lesson, name] = [useSignal(/** @type {Lesson} */ ({ chosen: [] })), useSignal(suggestion)];
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  /** Taught in this dialog, so that a better photo may take its place unasked. */
  const own = useRef("");
  const { photo, chosen, busy, trouble, doubtful } = lesson.value;
  useEffect(() => photo && (() => URL.revokeObjectURL(photo.address)), [photo]);
  const focus = useFocusIn(form, { preventScroll: true });

  /** @param {Partial<Lesson>} step The photo and its outlines stay, unless they are given. */
  function show(step) {
    lesson.value = { photo: lesson.value.photo, chosen: lesson.value.chosen, ...step };
  }

  /** @param {File[]} files */
  async function look([file]) {
    show({ busy: "teach.looking" });
    try {
      const { jpeg, size, outlines } = await send("/outlines", { photo: file });
      const blob = new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))], { type: "image/jpeg" });
      const address = URL.createObjectURL(blob);
      show({ photo: { blob, address, size, outlines }, chosen: outlines });
      if (outlines.length) focus(".primary");
    } catch (error) {
      show({ trouble: { text: errorText(error), file } });
    }
  }

  /** The photo is kept after a refusal, since the fault may be the name's. @param {Blob} blob */
  async function learn(blob) {
    if (!form.current?.reportValidity()) return;
    const fields = { name: name.value, photo: blob, outlines: JSON.stringify(chosen) };
    /** @param {boolean} replace @returns {Promise<Learned>} */
    const teach = (replace) => send("", { ...fields, replace: String(replace) });
    show({ busy: "teach.busy" });
    try {
      const learned = await teach(sameName(own.current, fields.name)).catch(async (error) => {
        if (!["deck-exists", "deck-held"].includes(error.code)) throw error;
        return form.current && (await mayTakeName(fields.name, error.code)) ? teach(true) : undefined;
      });
      if (learned?.backs) own.current = learned.name;
      // The dialog may have been closed meanwhile, and the deck is there all the same.
      if (learned?.backs && (learned.found_again || !form.current)) {
        notify(t("teach.done", { name: learned.name, n: learned.backs }));
        return close(learned.name);
      }
      show({ doubtful: learned });
      focus(learned ? ".primary" : "input");
    } catch (error) {
      show({ trouble: { text: errorText(error) } });
    }
  }

  function status() {
    if (busy) return h("p.banner.busy", h("span.spinner"), t(busy));
    if (doubtful) {
      const text = doubtful.backs ? t("teach.not-found-again") : t("teach.twin", { name: shownName(doubtful.name) });
      return h("p.banner.ask", icon("help"), text);
    }
    const file = trouble?.file;
    const again = file && h("button.button.small", { onClick: () => look([file]) }, t("retry"));
    return trouble && h("p.banner.bad", icon("warning"), h("span", trouble.text), again);
  }

  /** @type {(label: Content, run: () => unknown) => Content} */
  const other = (label, run) => h("button.button", { disabled: Boolean(busy), onClick: once(run) }, label);
  /** The form's own, which Enter presses. @type {(label: Content, run: () => unknown, isReady?: boolean) => Content} */
  const main = (label, run, isReady = true) =>
    h("button.button.primary", { type: "submit", disabled: Boolean(busy) || !isReady, onClick: once(run) }, label);

  function buttons() {
    const another = other(t("teach.another"), () => show({ photo: undefined, chosen: [] }));
    if (doubtful)
      return [another, main(t("teach.use", { name: shownName(doubtful.name) }), () => close(doubtful.name))];
    if (photo) return [another, main(t("teach.learn"), () => learn(photo.blob), chosen.length > 0)];
    return [
      other([icon("image"), t("photo.choose")], () => chooseFiles(look)),
      main([icon("camera"), t("photo.take")], () => takePhoto(look)),
    ];
  }

  /** @param {Outline[]} outlines */
  const choose = (outlines) => {
    lesson.value = { ...lesson.value, chosen: outlines };
  };
  return h(
    "form.stack",
    { ref: form },
    h(
      "div.stack",
      { hidden: Boolean(doubtful), inert: Boolean(busy) },
      photo ? h(OutlineEditor, { key: photo.address, photo, chosen, choose }) : h("p", t("teach.how")),
    ),
    h(
      "label.field",
      { hidden: Boolean(doubtful) },
      t("teach.name"),
      h("input", {
        value: name.value,
        maxlength: 60,
        required: true,
        autocomplete: "off",
        readOnly: Boolean(busy),
        onFocus: (event) => event.currentTarget.select(),
        onInput: (event) => {
          name.value = event.currentTarget.value;
        },
      }),
    ),
    h("div", { role: "status" }, status()),
    h("div.pair", buttons()),
  );
}

/** @param {string} deck */
const shownName = (deck) => (has(`deck.${deck}`) ? t(`deck.${deck}`) : deck);

/** @param {string} path @param {Record<string, string | Blob>} fields */
function send(path, fields) {
  const body = new FormData();
  for (const [field, value] of Object.entries(fields)) body.append(field, value);
  return call("POST", `/internal/decks${path}`, body);
}

/** Of a deck that exists, or of a removed one that a player still has. @param {string} name @param {string} code */
async function mayTakeName(name, code) {
  const { holders } = await getDecks();
  const player = Object.entries(holders).find(([deck]) => sameName(deck, name))?.[1];
  const lines = [
    ...(code === "deck-exists" ? [t("teach.replaces")] : []),
    ...(player ? [t("teach.held", { player })] : []),
  ];
  const yes = t(code === "deck-exists" ? "album.replace" : "teach.same-deck");
  return confirmed(t("teach.name-taken", { name }), lines, yes, { no: t("teach.other-name") });
}
