// Who plays, with which deck, and to how many points: for a new game, or between rounds.

import { call, get } from "../api.js";
import { h, newId, redraw } from "../dom.js";
import { recall, remember } from "../memory.js";
import { gameLink, go, moveOn } from "../navigation.js";
import { choices, once, titleBar } from "../parts/controls.js";
import { deckName, deckPicture, giveDeck, pickDeck } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { errorText, t } from "../words.js";

const FIRST_SEATS = 4;
const FEWEST_PLAYERS = 2;
const HIGHEST_TARGET = 10_000;

const stillHere = (game) => game.players.filter((player) => player.status !== "left");
const allDecks = (decks) => [...Object.values(decks.packs).flat(), ...decks.taught];
const loadChoices = () => Promise.all([get("/internal/about"), get("/internal/decks")]);

export async function playAgain(game) {
  const known = allDecks(await get("/internal/decks"));
  const players = stillHere(game).map(({ name, deck }) => ({ name, deck: known.includes(deck) ? deck : null }));
  go(gameLink(await call("POST", "/api/games", { players, target: game.target, preset: game.preset })));
}

export async function newGameScreen() {
  const [[about, decks], games] = await Promise.all([loadChoices(), get("/internal/games")]);
  const last = games.find((game) => !game.sample);
  // What was typed outlasts Back, a look at the rules, and a phone that drops the page while its camera app is open.
  const keep = (setup) => remember("new-game", setup && JSON.stringify(setup), "sessionStorage");
  const begun = JSON.parse(recall("new-game", "sessionStorage"));
  const setup = begun ?? { preset: about.presets[0].name, target: about.presets[0].target, players: [] };
  const form = setupForm(about, decks, setup, keep);
  while (!begun && setup.players.length < FIRST_SEATS) form.addPlayer();
  const start = async (chosen) => {
    const game = await call("POST", "/api/games", chosen);
    keep(null);
    moveOn(gameLink(game));
  };
  const presets = about.presets.map((preset) => [preset.name, t(`preset.${preset.name}`)]);
  return h(
    "div.narrow",
    titleBar(t("home.new"), "#/", t("nav.games")),
    last &&
      h(
        "button.button.again",
        { onclick: once(() => playAgain(last)) },
        icon("people"),
        h(
          "span",
          t("home.again"),
          h(
            "small",
            stillHere(last)
              .map((player) => player.name)
              .join(", "),
          ),
        ),
      ),
    form.element(
      t("setup.start"),
      start,
      h(
        "div.segments",
        { role: "radiogroup", "aria-label": t("setup.game") },
        choices("preset", presets, setup.preset, form.setPreset),
      ),
    ),
  );
}

export async function playersScreen(signal, gameId) {
  const path = `/internal/games/${gameId}`;
  const [[about, decks], game] = await Promise.all([loadChoices(), get(path)]);
  let was = game;
  const form = setupForm(about, decks, structuredClone(game));
  const keep = async (now) => {
    try {
      await call("PUT", `${path}/setup`, { was, now });
    } catch (error) {
      if (error.code === "changed-elsewhere") form.reset(structuredClone((was = await get(path))));
      throw error;
    }
    moveOn(gameLink(game));
  };
  return h(
    "div.narrow",
    titleBar(t("setup.players-title"), gameLink(game), t("nav.sheet")),
    form.element(t("save"), keep),
  );
}

/** `changed(setup)` is called after each change. */
function setupForm(about, decks, setup, changed = () => {}) {
  const [rows, fault, note] = [h("div.player-rows"), h("div", { role: "alert" }), h("p.hint")];
  const target = h("input", { type: "number", min: 1, max: HIGHEST_TARGET, required: true, inputmode: "numeric" });
  const add = h("button.button", { onclick: () => addPlayer().focus() }, icon("plus"), t("setup.add"));
  const isLigretto = () => setup.preset === "ligretto";

  function freeDeck() {
    return (
      (isLigretto() ? decks.taught : allDecks(decks)).find((deck) => !setup.players.some((p) => p.deck === deck)) ??
      null
    );
  }

  function addPlayer() {
    setup.players.push({ key: newId(), name: "", deck: freeDeck(), status: "playing" });
    draw();
    return rows.lastChild.querySelector("input");
  }

  function setPreset(name) {
    if (name === setup.preset) return;
    setup.preset = name;
    target.value = about.presets.find((preset) => preset.name === name).target;
    for (const player of setup.players) player.deck = null;
    for (const player of setup.players) player.deck = freeDeck();
    draw();
  }

  async function changeDeck(player) {
    giveDeck(setup.players, player, await pickDeck(setup.players, player, isLigretto()));
    draw();
  }

  function row(player, seat) {
    const key = player.id ?? player.key;
    const label = t("setup.player", { n: seat + 1 });
    const remove = () => {
      setup.players.splice(seat, 1);
      draw();
      add.focus();
    };
    const statuses = ["playing", "sitting-out", "left"].map((status) => [status, t(`status.${status}`)]);
    return h(
      "div.player-row",
      { role: "group", "aria-label": label },
      h(
        "button.deck-button",
        {
          "data-key": `deck-${key}`,
          "aria-label": t("setup.deck", { deck: deckName(player.deck) }),
          onclick: () => changeDeck(player),
        },
        deckPicture(player.deck),
      ),
      h(
        "label.field",
        h("small", deckName(player.deck)),
        h("input", {
          value: player.name,
          maxlength: 60,
          placeholder: label,
          "aria-label": label,
          autocomplete: "off",
          autocapitalize: "words",
          required: Boolean(player.id),
          "data-key": `name-${key}`,
          oninput: (event) => {
            player.name = event.target.value;
          },
        }),
      ),
      player.id
        ? h(
            "div.segments",
            { role: "radiogroup", "aria-label": player.name },
            choices(`status-${key}`, statuses, player.status, (status) => {
              player.status = status;
            }),
          )
        : h("button.round", { "aria-label": t("setup.remove", { n: seat + 1 }), onclick: remove }, icon("close")),
    );
  }

  function draw() {
    redraw(rows, setup.players.map(row));
    add.hidden = setup.players.length >= about.most_players;
    note.textContent = t(isLigretto() ? "setup.ligretto-hint" : "setup.hint");
    report();
  }

  function report() {
    changed({ ...setup, target: target.value });
  }

  function reset(next) {
    setup = next;
    target.value = setup.target;
    draw();
  }

  function element(label, submit, ...first) {
    const onsubmit = once(async () => {
      const players = setup.players.filter((player) => player.id || player.name.trim());
      const problem =
        faultIn(players) ??
        (await submit({ players, target: Number(target.value), preset: setup.preset }).then(() => null, errorText));
      redraw(fault, problem && h("p.banner.bad", icon("warning"), problem));
      if (problem) fault.scrollIntoView({ block: "center" });
    });
    return h(
      "form.column",
      { onsubmit, oninput: report },
      first,
      h("section.panel", h("h2", t("setup.players")), note, rows, add),
      h("label.panel.target", t("setup.target"), target),
      fault,
      h("div.action-bar", h("div", h("button.button.primary.large.wide", { type: "submit" }, label))),
    );
  }

  reset(setup);
  return { element, addPlayer, setPreset, reset };
}

function faultIn(players) {
  const names = players.map((player) => player.name.trim().toLowerCase());
  const twice = players.find((_, seat) => names.indexOf(names[seat]) !== seat);
  if (twice) return t("setup.twice", { name: twice.name.trim() });
  return players.filter((player) => player.status === "playing").length < FEWEST_PLAYERS ? t("setup.too-few") : null;
}
