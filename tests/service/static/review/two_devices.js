// Two devices type, save, correct, discard, undo, reload, go offline and come back, with the page's own drafts and a
// real service.
// tests/service/page/test_two_devices.py runs it as `node two_devices.js URL SEED...`. It prints what happened.
//
// The model is a list of every number typed. At the end each must be in its round, or have been typed over or
// discarded by someone who saw it, or have been named to its device as lost. Each save must be one round, as it was seen.

import assert from "node:assert/strict";
import { Refusal } from "../../../../service/static/js/api.js";
import { Drafts } from "../../../../service/static/js/review/drafts.js";
import { setNumber } from "../../../../service/static/js/review/edits.js";

const STEPS = 90;
const VALUES = { centre: 31, blitz_left: 11, points: 30 };
const [url, ...seeds] = process.argv.slice(2);

async function request(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.code, answer.detail);
  return answer;
}

class Device {
  network = "up";
  storage = new Map();
  losses = [];
  draft = null;

  constructor(model) {
    this.model = model;
    this.reload();
  }

  reload() {
    const remember = (key, value) => (value === null ? this.storage.delete(key) : this.storage.set(key, value));
    const device = { call: (...given) => this.call(...given), recall: (key) => this.storage.get(key), remember };
    this.drafts = new Drafts(device, (loss) => this.losses.push(loss));
    this.drafts.restore([...this.storage.keys()]);
    this.draft = null;
  }

  async call(method, path, body) {
    if (this.network === "down") throw new Refusal(0, "offline", "");
    const answer = await request(method, path, body);
    if (path.endsWith("/save")) this.model.noteSave(this.draft, answer.sheet);
    if (method === "DELETE" && path.includes("/drafts/")) this.model.excuse(this.draft);
    if (this.network === "loses answers" && method !== "GET") throw new Refusal(0, "offline", "");
    return answer;
  }

  async catchUp() {
    await this.drafts.sendAll();
    await this.draft?.sync();
    if (this.draft?.outcome) this.draft = null;
  }
}

const hides = (a, b) => a === b || [a, b].includes("points");
const shows = (review, { part, player, value }) =>
  review[part][player] === value && (part === "points" || !(player in review.points));

class Model {
  typed = [];
  /** By round, the review that was on the screen when it was last saved. */
  saved = new Map();
  #firstDrafts = new Map();

  /** Equal for a round's first draft and all its corrections. */
  origin({ id, round }) {
    return this.#firstDrafts.get(round) ?? id;
  }

  noteSave(draft, sheet) {
    const round = draft.round ?? sheet.rounds.at(-1).id;
    if (!draft.round) assert.ok(![...this.#firstDrafts.values()].includes(draft.id), "a draft was saved twice");
    this.#firstDrafts.set(round, this.origin(draft));
    this.saved.set(round, draft.review);
  }

  /** Those of a draft's numbers that are on the screen: all, or those that a cell takes the place of. */
  excuse(draft, cell) {
    const shown = this.typed.filter((each) => each.origin === this.origin(draft) && shows(draft.review, each));
    for (const each of shown) each.excused ||= !cell || (hides(cell.part, each.part) && cell.player === each.player);
  }

  async type(device, cell) {
    const [{ draft }, origin] = [device, this.origin(device.draft)];
    // No cell gets a value twice, so a value says who typed it.
    const value = this.typed.filter(
      (e) => e.origin === origin && e.part === cell.part && e.player === cell.player,
    ).length;
    if (value >= VALUES[cell.part]) return;
    this.excuse(draft, cell);
    this.typed.push({ ...cell, origin, value, device });
    draft.edit((review) => setNumber(review, cell.part, cell.player, value));
    await draft.sync();
  }
}

/** Whatever has been entered since. */
async function putBack(call, path, round) {
  const restore = (seen) => call("POST", `${path}/rounds/${round.id}/restore`, { seen });
  await restore((await restore([])).successors);
}

async function play(seed) {
  let state = seed;
  const pick = (options) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return options[Math.floor((state / 2 ** 32) * options.length)];
  };
  const game = await request("POST", "/api/games", { players: [{ name: "A" }, { name: "B" }], target: 10000 });
  const cells = game.players.flatMap(({ id }) => Object.keys(VALUES).map((part) => ({ player: id, part })));
  const model = new Model();
  const devices = [new Device(model), new Device(model)];
  const path = `/internal/games/${game.id}`;
  const isEmpty =
    ({ review }) =>
    ({ part, player }) =>
      part !== "points" && !(player in review[part]);
  /** An action on one of the sheet's `rounds`, or of its `removed` ones. */
  const onOneOf = (list, act) => async (device) => {
    const round = pick((await device.call("GET", path))[list]);
    if (round) await act(device, round);
  };
  const inRound = (act) => async (device) => {
    if (!device.draft || device.draft.outcome) device.draft = await device.drafts.open(game.id, null);
    await act(device);
  };
  const actions = {
    type: inRound((device) => model.type(device, pick(cells))),
    fill: inRound(async (device) => {
      for (const cell of cells.filter(isEmpty(device.draft))) await model.type(device, cell);
    }),
    save: inRound(({ draft }) => draft.save(draft.review, [])),
    discard: inRound(({ draft }) => draft.discard()),
    correct: onOneOf("rounds", async (device, { id }) => {
      device.draft = await device.drafts.open(game.id, id);
      await device.draft.sync();
    }),
    undo: onOneOf("rounds", (device, { id, revision }) =>
      device.call("DELETE", `${path}/rounds/${id}?revision=${revision}`),
    ),
    putBack: onOneOf("removed", (device, round) => putBack((...given) => device.call(...given), path, round)),
    leave: (device) => Object.assign(device, { draft: null }),
    reload: (device) => device.reload(),
    network: (device) => Object.assign(device, { network: pick(["up", "up", "down", "loses answers"]) }),
    wait: (device) => device.catchUp(),
  };
  const weights = {
    type: 9,
    fill: 3,
    save: 4,
    discard: 1,
    correct: 3,
    undo: 1,
    putBack: 2,
    leave: 1,
    reload: 1,
    network: 4,
    wait: 3,
  };
  const weighted = Object.entries(weights).flatMap(([action, weight]) => Array(weight).fill(action));

  for (let step = 0; step < STEPS; step += 1) {
    const [device, action] = [pick(devices), pick(weighted)];
    try {
      await actions[action](device);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status >= 500) throw error;
    }
  }
  for (const device of devices) device.network = "up";
  for (const device of [...devices, ...devices]) await device.catchUp();
  await check(seed, path, model, devices);
  return [...[...model.saved].map(() => "saved"), ...devices.flatMap(({ losses }) => losses.map(({ cause }) => cause))];
}

async function check(seed, path, model, devices) {
  for (const round of (await request("GET", path)).removed) await putBack(request, path, round);
  const { rounds, players } = await request("GET", path);
  const numbersIn = (review) =>
    players.map(({ id }) => review.points[id] ?? [review.centre[id], review.blitz_left[id]]);
  const numbersOf = (score) => (score.points_only ? score.points : [score.centre, score.blitz_left]);
  const onSheet = new Map(rounds.map(({ id, scores }) => [id, scores.map(numbersOf)]));
  const saves = new Map([...model.saved].map(([id, seen]) => [id, numbersIn(seen)]));
  assert.deepEqual(onSheet, saves, `seed ${seed}: the sheet is not the saves`);

  const finals = new Map();
  for (const round of [null, ...onSheet.keys()]) {
    const open = await request("POST", `${path}/drafts`, { round });
    finals.set(model.origin(open), open.review);
  }
  for (const entry of model.typed) {
    const { origin, part, player, value, device, excused } = entry;
    const isIt = (lost) => lost.part === part && lost.key === player && lost.mine === value;
    const named = device.losses.some(({ draft, lost }) => model.origin(draft) === origin && lost.some(isIt));
    const kept = finals.has(origin) && shows(finals.get(origin), entry);
    assert.ok(excused || named || kept, `seed ${seed}: ${part} ${value} was lost`);
  }
  for (const device of devices) assert.equal(device.storage.size, 0, `seed ${seed}: an edit is still unsent`);
}

const happened = {};
for (const seed of seeds) {
  for (const event of await play(Number(seed))) happened[event] = (happened[event] ?? 0) + 1;
}
console.log(JSON.stringify(happened));
