// The dialog that teaches a deck: a photo, a look at the cards that were found in it, and a check of what was learned.

import { call, get } from "../api.js";
import { chooseFiles, takePhoto } from "../capture/sources.js";
import { h, whenChanged } from "../dom.js";
import { errorText, has, t } from "../words.js";
import { once, range } from "./controls.js";
import { confirmed, openDialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { notify } from "./notices.js";
import { outlineEditor } from "./outlines.js";

/**
 * @typedef {object} Lesson
 * @property {{blob: Blob, address: string, size: number[], outlines: number[][][]} | null} photo
 * @property {number[][][]} chosen The outlines to learn from.
 * @property {string | null} busy The key of the words for what is being waited for.
 * @property {{text: string, file?: File} | null} trouble With the `file` if it is to be sent again.
 * @property {{name: string, backs: number} | null} doubtful What was learned, if it needs a word before it is used.
 */

export const forgetDeck = (name) => call("DELETE", `/internal/decks?name=${encodeURIComponent(name)}`);

const sameName = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** Decks are picked by their pictures, so nobody has to think of a name. A removed deck's stays with its players. */
export async function freeDeckName() {
  const { taught, holders } = await get("/internal/decks");
  const taken = [...taught, ...Object.keys(holders)];
  const names = range(1, taken.length + 1).map((n) => t("teach.numbered", { n }));
  return names.filter((name) => !taken.some((other) => sameName(other, name)))[0];
}

/** Resolves to the name of the deck to play with, or undefined. */
export async function teachDeck() {
  const suggestion = await freeDeckName();
  /** @type {Lesson} */
  const lesson = { photo: null, chosen: [], busy: null, trouble: null, doubtful: null };
  const deck = await openDialog(t("teach.title"), (close) => lessonForm(lesson, suggestion, close));
  URL.revokeObjectURL(lesson.photo?.address ?? "");
  return deck;
}

/** @param {Lesson} lesson @param {string} suggestion @param {(deck: string) => void} close */
function lessonForm(lesson, suggestion, close) {
  const attributes = { value: suggestion, maxlength: 60, required: true, autocomplete: "off" };
  const name = h("input", { ...attributes, onfocus: () => name.select() });
  const naming = h("label.field", t("teach.name"), name);
  const [step, status, buttons] = [h("div.stack"), h("div", { role: "status" }), h("div.pair")];
  const form = h("form.stack", step, naming, status, buttons);
  const [drawStep, drawStatus, drawButtons] = [step, status, buttons].map(whenChanged);
  /** Taught in this dialog, so that a better photo may take its place unasked. */
  let own = "";

  /** @param {Partial<Lesson>} changes */
  function show(changes) {
    const { photo, chosen, busy, trouble, doubtful } = Object.assign(lesson, changes);
    step.hidden = naming.hidden = Boolean(doubtful);
    step.inert = name.readOnly = Boolean(busy);
    drawStep(photo?.address ?? null, () =>
      photo ? outlinesOn(photo, (chosen) => show({ chosen })) : h("p", t("teach.how")),
    );
    drawStatus([busy, trouble, doubtful], statusOf);
    drawButtons([busy, doubtful, Boolean(photo), chosen.length > 0], choicesOf);
  }

  function statusOf() {
    const { busy, trouble, doubtful } = lesson;
    if (busy) return h("p.banner.busy", h("span.spinner"), t(busy));
    if (doubtful) {
      const text = doubtful.backs ? t("teach.not-found-again") : t("teach.twin", { name: shownName(doubtful.name) });
      return h("p.banner.ask", icon("help"), text);
    }
    const again = trouble?.file && h("button.button.small", { onclick: () => look([trouble.file]) }, t("retry"));
    return trouble && h("p.banner.bad", icon("warning"), h("span", trouble.text), again);
  }

  /** The second is the form's own, which Enter presses. */
  function choicesOf() {
    const { photo, chosen, busy, doubtful } = lesson;
    const pair = (other, onOther, main, onMain, ready = true) => [
      h("button.button", { "data-key": "other", disabled: Boolean(busy), onclick: once(onOther) }, other),
      h(
        "button.button.primary",
        { "data-key": "main", type: "submit", disabled: Boolean(busy) || !ready, onclick: once(onMain) },
        main,
      ),
    ];
    if (doubtful) {
      const use = t("teach.use", { name: shownName(doubtful.name) });
      return pair(t("teach.another"), startAgain, use, () => close(doubtful.name));
    }
    if (photo) return pair(t("teach.another"), startAgain, t("teach.learn"), learn, chosen.length > 0);
    const [choose, take] = [
      [icon("image"), t("photo.choose")],
      [icon("camera"), t("photo.take")],
    ];
    return pair(
      choose,
      () => chooseFiles(look),
      take,
      () => takePhoto(look),
    );
  }

  function startAgain() {
    URL.revokeObjectURL(lesson.photo?.address ?? "");
    show({ photo: null, chosen: [], trouble: null, doubtful: null });
  }

  function focusOn(selector) {
    /** @type {HTMLElement | null} */ (form.querySelector(selector))?.focus({ preventScroll: true });
  }

  async function look([file]) {
    show({ busy: "teach.looking", trouble: null });
    try {
      const { jpeg, size, outlines } = await send("/outlines", { photo: file });
      const blob = new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))], { type: "image/jpeg" });
      show({ busy: null, photo: { blob, address: URL.createObjectURL(blob), size, outlines }, chosen: outlines });
      focusOn(outlines.length ? ".primary" : ".handle");
    } catch (error) {
      show({ busy: null, trouble: { text: errorText(error), file } });
    }
  }

  /** The photo is kept after a refusal, since the fault may be the name's. */
  async function learn() {
    if (!name.reportValidity()) return;
    const fields = { name: name.value, photo: lesson.photo?.blob, outlines: JSON.stringify(lesson.chosen) };
    show({ busy: "teach.busy", trouble: null });
    try {
      const learned = await send("", { ...fields, replace: sameName(own, name.value) }).catch(async (error) => {
        if (!["deck-exists", "deck-held"].includes(error.code)) throw error;
        return (
          name.isConnected && (await mayTakeName(name.value, error.code)) && send("", { ...fields, replace: true })
        );
      });
      if (learned?.backs) own = learned.name;
      // The dialog may have been closed meanwhile, and the deck is there all the same.
      if (learned?.backs && (learned.found_again || !name.isConnected)) {
        notify(t("teach.done", { name: learned.name, n: learned.backs }));
        return close(learned.name);
      }
      show({ busy: null, doubtful: learned || null });
      focusOn(learned ? ".primary" : "input");
    } catch (error) {
      show({ busy: null, trouble: { text: errorText(error) } });
    }
  }

  show({});
  return form;
}

const shownName = (deck) => (has(`deck.${deck}`) ? t(`deck.${deck}`) : deck);

function send(path, fields) {
  const body = new FormData();
  for (const [field, value] of Object.entries(fields)) body.append(field, value);
  return call("POST", `/internal/decks${path}`, body);
}

/** Of a deck that exists, or of a removed one that a player still has. */
async function mayTakeName(name, code) {
  const { holders } = await get("/internal/decks");
  const player = Object.entries(holders).find(([deck]) => sameName(deck, name))?.[1];
  const lines = [code === "deck-exists" && t("teach.replaces"), player && t("teach.held", { player })];
  const yes = t(code === "deck-exists" ? "album.replace" : "teach.same-deck");
  return confirmed(t("teach.name-taken", { name }), lines.filter(Boolean), yes, { no: t("teach.other-name") });
}

/** @param {NonNullable<Lesson["photo"]>} photo @param {(outlines: number[][][]) => void} choose */
function outlinesOn({ address, size, outlines }, choose) {
  const hint = h("p", { "aria-live": "polite" }, t("teach.found", { n: outlines.length }));
  const editor = outlineEditor(address, size, outlines, () => choose([...editor.chosen]));
  const draw = () => {
    hint.textContent = t(outlines.length ? "teach.drag" : "teach.none-found");
    byHand.hidden = true;
    editor.drawByHand().focus({ preventScroll: true });
  };
  const byHand = h("button.link", { onclick: draw }, t("teach.by-hand"));
  if (!outlines.length) draw();
  return [hint, editor.element, h("div.tools", editor.zoom.buttons(), byHand)];
}
