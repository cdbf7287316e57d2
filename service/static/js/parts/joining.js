// Brings other devices to the table: the switch, the QR code, a television's code, and a phone's move to HTTPS.

import { call, get, Refusal } from "../api.js";
import { feed } from "../changes.js";
import { h, whenChanged } from "../dom.js";
import { t } from "../words.js";
import { once, tick } from "./controls.js";
import { confirmed, openDialog } from "./dialogs.js";

/** @typedef {{on: boolean, remembered: boolean, switchable: boolean, links: [string, string][], connected: boolean}} Sharing */

/** The address is part of the picture's own, so that the code changes with the network. */
const joinCode = (address = "") =>
  h("img.join-code", { src: `/internal/join.png?address=${address}`, alt: t("join.code") });

/** @param {AbortSignal} signal */
export const joiningPanel = (signal) => h("section.panel.joining-panel", h("h2", t("join.title")), joining(signal));

export async function showJoining() {
  const closed = new AbortController();
  await openDialog(t("join.title"), () => joining(closed.signal));
  closed.abort();
}

/** Explains the browser's warning, and then opens this screen over HTTPS. Resolves to false if the user declines. */
export async function offerSecurePage() {
  const lines = ["why", "warning", "chrome", "safari", "again"].map((line) => t(`secure.${line}`));
  if (!(await confirmed(t("secure.title"), lines, t("secure.go")))) return false;
  const { url } = await call("POST", "/internal/sharing/https");
  location.assign(url + location.hash);
  return true;
}

/** @param {AbortSignal} signal */
function joining(signal) {
  const element = h("div.joining");
  const draw = whenChanged(element);
  let [chosen, troubled, asked, pairing] = ["", false, 0, false];

  async function refresh() {
    const turn = ++asked;
    const answers = await Promise.all([get("/internal/sharing"), pairing && get("/internal/pairing")]).catch(
      (error) => {
        if (!(error instanceof Refusal)) throw error;
        return null;
      },
    );
    if (!answers || turn !== asked) return;
    /** @type {[Sharing, {code?: string | null}]} */
    const [sharing, { code }] = answers;
    pairing = Boolean(code);
    const [address, link] = sharing.links.find(([each]) => each === chosen) ?? sharing.links[0] ?? [];
    draw([sharing, address, code], () => [
      sharing.switchable && sharingSwitch(sharing.on),
      !sharing.on && h("p.hint", t(sharing.switchable ? "join.off" : "join.fixed")),
      sharing.on && !link && h("p", t("join.no-network")),
      link && [
        h("p", t("join.scan")),
        joinCode(address),
        sharing.switchable && tick(t("join.remember"), sharing.remembered, setRemembered),
        television(link, code),
        sharing.switchable && h("p.hint", { role: "status" }, t(sharing.connected ? "join.joined" : "join.waiting")),
        trouble(sharing.links, address, link),
      ],
    ]);
  }

  /** @param {boolean} remembered */
  const setRemembered = (remembered) => call("PUT", "/internal/sharing", { on: true, remembered }).finally(refresh);

  /** @param {boolean} on */
  function sharingSwitch(on) {
    const onclick = once(async () => {
      await call("PUT", "/internal/sharing", { on: !on });
      await refresh();
    });
    return h(
      "button.sharing",
      { role: "switch", "aria-checked": on, "data-key": "sharing", onclick },
      t("join.switch"),
    );
  }

  /** @param {string} link @param {string | null} [code] */
  function television(link, code) {
    const onclick = once(async () => {
      await call("POST", "/internal/pairing");
      pairing = true;
      await refresh();
    });
    return [
      h("button.button", { "data-key": "television", onclick }, t(code ? "pair.again" : "pair.start")),
      code &&
        h(
          "div.pairing",
          { role: "status" },
          h("p", t("pair.address")),
          h("strong", new URL(link).origin.replace("http://", "")),
          h("p", t("pair.code")),
          h("strong", `${code.slice(0, 3)} ${code.slice(3)}`),
          h("p.hint", t("pair.lasts")),
        ),
    ];
  }

  /** @param {Sharing["links"]} links @param {string} address @param {string} link */
  function trouble(links, address, link) {
    const onchange = (event) => {
      chosen = event.target.value;
      refresh();
    };
    const ontoggle = (event) => {
      troubled = event.target.open;
    };
    const options = links.map(([each]) => h("option", { selected: each === address }, each));
    return h(
      "details",
      { open: troubled, ontoggle },
      h("summary", { "data-key": "trouble" }, t("join.trouble")),
      h(
        "ul",
        ["wifi", "firewall", "awake"].map((cause) => h("li", t(`join.${cause}`))),
      ),
      options.length > 1 && h("label", t("join.address"), h("select", { "data-key": "address", onchange }, options)),
      h("code.block", link),
    );
  }

  // No change is published when the network changes, so it is asked at each of the feed's heartbeats.
  feed.addEventListener("change", refresh, { signal });
  refresh();
  return element;
}
