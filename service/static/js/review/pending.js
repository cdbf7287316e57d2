// Sends what this device still owes the service, whichever screen is showing, and names what came too late.

import { call } from "../api.js";
import { UploadQueue } from "../capture/uploads.js";
import { feed } from "../changes.js";
import { recall, remember } from "../memory.js";
import { go, roundLink } from "../navigation.js";
import { notify } from "../parts/notices.js";
import { number, t } from "../words.js";
import { PARTS } from "./cells.js";
import { Drafts } from "./drafts.js";
import { setNumber } from "./edits.js";

export const drafts = new Drafts({ call, recall, remember }, announceLoss);
export const uploads = new UploadQueue(drafts);

export function sendPending() {
  const send = () => Promise.all([drafts.sendAll(), uploads.run()]);
  try {
    drafts.restore(Object.keys(localStorage));
  } catch (error) {
    // Storage may be switched off.
    console.warn(error);
  }
  feed.addEventListener("change", send);
  addEventListener("online", send);
}

/** @param {import("./drafts.js").Loss} loss */
function announceLoss({ draft, cause, lost, number: n }) {
  const numbers = lost.flatMap(({ part: changed, key, mine, theirs }) => {
    const part = PARTS.find((each) => each === changed);
    return part && typeof mine === "number" ? [{ part, key, mine, theirs }] : [];
  });
  const named = numbers.map(({ part, key, mine, theirs }) => {
    const entry = t(`lost.${part}`, { name: draft.names[key] ?? "?", n: number(mine) });
    const points = draft.review.points[key];
    if (cause === "discarded") return entry;
    if (cause === "clash" && points !== undefined) return t("lost.instead-points", { entry, n: number(points) });
    return typeof theirs === "number" ? t("lost.instead", { entry, n: number(theirs) }) : entry;
  });
  const what = named.length ? named.join("; ") : t("lost.changes");
  const correct = () => go(roundLink({ id: draft.game }, draft.round ? { id: draft.round } : null));
  const insist = () => {
    draft.edit((review) => {
      for (const { part, key, mine } of numbers) setNumber(review, part, key, mine);
    });
    if (draft.round) correct();
  };
  const actions = {
    late: { label: t("lost.correct"), run: correct },
    clash: numbers.length ? { label: t("lost.insist"), run: insist } : null,
    discarded: null,
  };
  notify(t(`lost.${cause}`, { what, n }), { trouble: true, stay: true, action: actions[cause] });
}
