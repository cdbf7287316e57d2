// The sample round, for someone who has no cards at hand. Its photos are read like any others.

import { Refusal } from "../api.js";
import { post } from "./outbox.js";

/** @param {string} address */
export async function postSample(address) {
  const fetched = ["piles", "backs", "blitz"].map(async (name) => {
    const response = await fetch(`/internal/sample/${name}.jpg`).catch(() => null);
    if (!response?.ok) throw new Refusal(0, "offline", "");
    return new File([await response.blob()], `${name}.jpg`, { type: "image/jpeg" });
  });
  const [piles, backs, blitz] = await Promise.all(fetched);
  post(address, [piles, backs]);
  post(address, [blitz], "blitz");
}
