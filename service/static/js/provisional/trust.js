// How the camera has done at this table, so that a family can see for itself how far to trust it.

import { h } from "../html.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";

/** @param {import("../types.js").Trust} trust */
export function trustLine({ checked, right, is_lost }) {
  const words = [t("trust.tally", { right, n: checked }), is_lost && t("trust.lost")].filter(Boolean).join(" ");
  return checked > 0 && h("p.trust", icon(is_lost ? "warning" : "eye"), h("span", words));
}
