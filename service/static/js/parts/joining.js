// Brings other devices to the table: the switch, the QR code, a television's code, and a phone's move to HTTPS.

import { call, get, Refusal } from "../api.js";
import { feed } from "../changes.js";
import { listen } from "../events.js";
import { useWhileShown } from "../hooks.js";
import { h } from "../html.js";
import { useRef, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { once, tick } from "./controls.js";
import { confirmed, openDialog } from "./dialogs.js";

/** @typedef {{on: boolean, remembered: boolean, switchable: boolean, links: [string, string][], connected: boolean}} Sharing */

/** The address is part of the picture's own, so that the code changes with the network. */
const joinCode = (address = "") =>
  h("img.join-code", { src: `/internal/join.png?address=${address}`, alt: t("join.code") });

export const showJoining = () => openDialog(t("join.title"), () => h(Joining));

/** Explains the browser's warning, and then opens this screen over HTTPS. Resolves to false if the user declines. */
export async function offerSecurePage() {
  const lines = ["why", "warning", "chrome", "safari", "again"].map((line) => t(`secure.${line}`));
  if (!(await confirmed(t("secure.title"), lines, t("secure.go")))) return false;
  const { url } = await call("POST", "/internal/sharing/https");
  location.assign(url + location.hash);
  return true;
}

export function Joining() {
  const [state, setState] = useState(/** @type {{sharing: Sharing, code: string | null} | null} */ (null));
  const [chosen, choose] = useState("");
  const asking = useRef({ turn: 0, isPairing: false }).current;

  async function refresh() {
    const turn = ++asking.turn;
    try {
      const [sharing, { code = null }] = await Promise.all([
        get("/internal/sharing"),
        asking.isPairing && get("/internal/pairing"),
      ]);
      if (turn !== asking.turn) return;
      asking.isPairing = Boolean(code);
      setState({ sharing, code });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  async function pair() {
    await call("POST", "/internal/pairing");
    asking.isPairing = true;
    await refresh();
  }

  // No change is published when the network changes, so it is asked at each of the feed's heartbeats.
  useWhileShown((visit) => {
    listen(feed, "change", refresh, visit);
    refresh();
  });
  if (!state) return h("div.joining");
  const [{ on, remembered, switchable, links, connected }, { code }] = [state.sharing, state];
  const [address, link] = links.find(([each]) => each === chosen) ?? links[0] ?? [];
  /** @param {Partial<Sharing>} wanted */
  const share = (wanted) => call("PUT", "/internal/sharing", wanted).finally(refresh);
  /** @param {boolean} remembered */
  const setRemembered = (remembered) => {
    setState({ code, sharing: { ...state.sharing, remembered } });
    return share({ on: true, remembered });
  };
  return h(
    "div.joining",
    switchable &&
      h(
        "button.sharing",
        { role: "switch", "aria-checked": on, onClick: once(() => share({ on: !on })) },
        t("join.switch"),
      ),
    !on && h("p.hint", t(switchable ? "join.off" : "join.fixed")),
    on && !link && h("p", t("join.no-network")),
    link && [
      h("p", t("join.scan")),
      joinCode(address),
      switchable && tick(t("join.remember"), remembered, setRemembered),
      h("button.button", { onClick: once(pair) }, t(code ? "pair.again" : "pair.start")),
      code && pairing(link, code),
      switchable && h("p.hint", { role: "status" }, t(connected ? "join.joined" : "join.waiting")),
      trouble(links, address, link, choose),
    ],
  );
}

/** For a television. @param {string} link @param {string} code */
function pairing(link, code) {
  return h(
    "div.pairing",
    { role: "status" },
    h("p", t("pair.address")),
    h("strong", new URL(link).origin.replace("http://", "")),
    h("p", t("pair.code")),
    h("strong", `${code.slice(0, 3)} ${code.slice(3)}`),
    h("p.hint", t("pair.lasts")),
  );
}

/** @param {Sharing["links"]} links @param {string} address @param {string} link @param {(address: string) => void} choose */
function trouble(links, address, link, choose) {
  const addresses = h(
    "select",
    { value: address, onChange: (event) => choose(event.currentTarget.value) },
    links.map(([each]) => h("option", each)),
  );
  return h(
    "details",
    h("summary", t("join.trouble")),
    h(
      "ul",
      ["wifi", "firewall", "awake"].map((cause) => h("li", t(`join.${cause}`))),
    ),
    links.length > 1 && h("label", t("join.address"), addresses),
    h("code.block", link),
  );
}
