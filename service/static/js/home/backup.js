// The dialog that backs up and restores.

import { call, Refusal } from "../api.js";
import { h } from "../html.js";
import { openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { errorText, has, listed, t, when } from "../words.js";
import { zipped } from "./zip.js";

const RESTORE_PATIENCE_MS = 3_600_000; // Gigabytes of photos over a slow Wi-Fi.
const LARGEST_UPLOAD_BYTES = 4 * 1024 ** 3; // The service's limit.
const MANIFEST = "blitzcam-backup.json";
const MEMBER = /^(blitzcam-backup\.json|(games|reviews|photos|decks)\/[0-9a-z-]+\.(json|jpg|png))$/;

/**
 * @typedef {object} Restored
 * @property {number} games
 * @property {number} decks
 * @property {number} updated_games
 * @property {number} rounds
 * @property {{players: string[], started_at: string}[]} parted_games
 * @property {Record<string, string>} parted_decks
 */
/** @typedef {"busy" | {restored: Restored} | {trouble: string} | null} Outcome */

export const showBackup = () => openDialog(t("backup.title"), () => h(Backup));

function Backup() {
  const [outcome, setOutcome] = useState(/** @type {Outcome} */ (null));
  const status = useRef(/** @type {HTMLDivElement | null} */ (null));
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    if (outcome && outcome !== "busy") status.current?.scrollIntoView({ block: "nearest" });
  }, [outcome]);

  /** @param {string} key @param {boolean} folder */
  function button(key, folder) {
    const accept = folder ? "" : ".zip,application/zip";
    const onClick = () => picker.current && Object.assign(picker.current, { webkitdirectory: folder, accept }).click();
    return h("button.button", { disabled: outcome === "busy", onClick }, icon("upload"), t(key));
  }

  /** @param {{currentTarget: HTMLInputElement}} event */
  async function onChange({ currentTarget: input }) {
    if (!input.files?.length) return;
    setOutcome("busy");
    setOutcome(await restore([...input.files]));
    input.value = "";
  }

  return [
    h("p", t("backup.hint")),
    h("a.button.primary", { href: "/internal/backup", download: "" }, icon("download"), t("backup.save")),
    h("p", t("backup.restore-hint")),
    button("backup.restore", false),
    button("backup.restore-folder", true),
    h("p.hint", t("backup.folder-hint")),
    h("input", { ref: picker, type: "file", hidden: true, onChange }),
    h("div", { ref: status, role: "status" }, outcome && banners(outcome)),
    h("a.link", { href: "/internal/labels.zip", download: "" }, t("home.labels")),
  ];
}

/** @param {NonNullable<Outcome>} outcome */
function banners(outcome) {
  if (outcome === "busy") return h("p.banner.busy", h("span.spinner"), t("backup.restoring"));
  return "trouble" in outcome ? h("p.banner.bad", icon("warning"), outcome.trouble) : report(outcome.restored);
}

/** @param {File[]} files One ZIP file, or a folder's. @returns {Promise<Outcome>} */
async function restore(files) {
  const [folder] = files[0].webkitRelativePath.split("/");
  const name = folder || files[0].name;
  try {
    const backup = folder ? await zipped(members(files)) : files[0];
    if (backup.size > LARGEST_UPLOAD_BYTES) throw new Refusal(413, "backup-over-upload", "");
    const path = `/internal/backup?${new URLSearchParams({ name: name.slice(-200) })}`;
    return { restored: await call("POST", path, backup, RESTORE_PATIENCE_MS) };
  } catch (error) {
    const key = error instanceof Refusal && `refused.${error.code}`;
    return { trouble: key && has(key) ? `${t(key, { file: name })} ${t("refused.unchanged")}` : errorText(error) };
  }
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

/** @param {Restored} restored */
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
