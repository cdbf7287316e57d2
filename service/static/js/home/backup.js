// The dialog that backs up and restores.

import { call, Refusal } from "../api.js";
import { h, redraw } from "../dom.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { errorText, has, listed, t, when } from "../words.js";
import { zipped } from "./zip.js";

const RESTORE_PATIENCE_MS = 3_600_000; // Gigabytes of photos over a slow Wi-Fi.
const LARGEST_UPLOAD_BYTES = 4 * 1024 ** 3; // The service's limit.
const MANIFEST = "blitzcam-backup.json";
const MEMBER = /^(blitzcam-backup\.json|(games|reviews|photos|decks)\/[0-9a-z-]+\.(json|jpg|png))$/;

export function showBackup() {
  const outcome = h("div", { role: "status" });
  const input = h("input", { type: "file", hidden: true, onchange: restore });
  const buttons = [
    h("button.button", { onclick: () => choose(false) }, icon("upload"), t("backup.restore")),
    h("button.button", { onclick: () => choose(true) }, icon("upload"), t("backup.restore-folder")),
  ];

  /** @param {boolean} folder */
  function choose(folder) {
    [input.webkitdirectory, input.accept] = [folder, folder ? "" : ".zip,application/zip"];
    input.click();
  }

  async function restore() {
    const files = [...(input.files ?? [])];
    if (!files.length) return;
    const [folder] = files[0].webkitRelativePath.split("/");
    const name = folder || files[0].name;
    for (const button of buttons) button.disabled = true;
    redraw(outcome, h("p.banner.busy", h("span.spinner"), t("backup.restoring")));
    try {
      const backup = folder ? await zipped(members(files)) : files[0];
      if (backup.size > LARGEST_UPLOAD_BYTES) throw new Refusal(413, "backup-over-upload", "");
      const path = `/internal/backup?${new URLSearchParams({ name: name.slice(-200) })}`;
      redraw(outcome, report(await call("POST", path, backup, RESTORE_PATIENCE_MS)));
    } catch (error) {
      const key = error instanceof Refusal && `refused.${error.code}`;
      const words = key && has(key) ? `${t(key, { file: name })} ${t("refused.unchanged")}` : errorText(error);
      redraw(outcome, h("p.banner.bad", icon("warning"), words));
    } finally {
      for (const button of buttons) button.disabled = false;
      input.value = "";
    }
    outcome.scrollIntoView({ block: "nearest" });
  }

  return openDialog(t("backup.title"), () => [
    h("p", t("backup.hint")),
    h("a.button.primary", { href: "/internal/backup", download: true }, icon("download"), t("backup.save")),
    h("p", t("backup.restore-hint")),
    buttons,
    h("p.hint", t("backup.folder-hint")),
    input,
    outcome,
    h("a.link", { href: "/internal/labels.zip", download: true }, t("home.labels")),
  ]);
}

/**
 * Of the one unpacked backup in a folder. No other file in it leaves the device.
 * @param {File[]} files
 * @returns {[string, File][]}
 */
function members(files) {
  const manifests = files.filter((file) => file.name === MANIFEST);
  if (manifests.length !== 1) throw new Refusal(422, manifests.length ? "backup-several" : "backup-foreign", "");
  const root = manifests[0].webkitRelativePath.slice(0, -MANIFEST.length);
  return files.flatMap((file) => {
    const path = file.webkitRelativePath.slice(root.length);
    return file.webkitRelativePath.startsWith(root) && MEMBER.test(path) ? [[path, file]] : [];
  });
}

function report({
  games,
  decks,
  updated_games: updated,
  rounds,
  parted_games: partedGames,
  parted_decks: partedDecks,
}) {
  const added = { games: t("backup.games", { n: games }), decks: t("backup.decks", { n: decks }) };
  const gained = { games: t("backup.games", { n: updated }), rounds: t("backup.rounds", { n: rounds }) };
  const done = [
    games + decks > 0 && t("backup.added", added),
    updated > 0 && t(rounds ? "backup.gained" : "backup.updated", gained),
  ].filter(Boolean);
  const parted = [
    ...partedGames.map((game) =>
      t("backup.parted-game", { players: listed(game.players), when: when(game.started_at) }),
    ),
    ...Object.entries(partedDecks).map(([name, other]) => t("backup.parted-deck", { name, other })),
  ];
  return [
    h("p.banner.good.spaced", icon("check"), done.join(" ") || t("backup.nothing-new")),
    parted.map((words) => h("p.banner.spaced", icon("warning"), words)),
  ];
}
