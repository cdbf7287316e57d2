// The dialog that brings another device to the table.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../words.js";
import { openDialog } from "./dialogs.js";

export const joinCode = () => h("img.join-code", { src: "/internal/join.png", alt: t("join.code") });

export async function showJoining() {
  const about = await get("/internal/about");
  await openDialog(t("join.title"), () =>
    about.join_url
      ? [h("p", t("join.scan")), joinCode(), h("code.block", about.join_url)]
      : [h("p", t("join.restart")), h("code.block", "blitzcam serve --lan")],
  );
}
