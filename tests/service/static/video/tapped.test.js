import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Refusal } from "../../../../service/static/js/api.js";
import { TappedLeft } from "../../../../service/static/js/video/tapped.js";

const BEN = { id: "b", name: "Ben" };
const SCENE = { film: "f", round: 0, left: {} };

/** `answers` are given in turn, and then true. A pause lasts until `wake` is called. */
function phone(...answers) {
  const storage = new Map();
  const device = {
    got: [],
    lost: [],
    async post({ told }) {
      const answer = answers.shift() ?? true;
      if (answer instanceof Error) throw answer;
      device.got.push([told.round, told.cards, told.was]);
      return answer;
    },
    pause: () => new Promise((wake) => Object.assign(device, { wake })),
    recall: (key) => storage.get(key),
    remember: (key, value) => storage.set(key, value),
    lose: ({ name, told }) => device.lost.push([name, told.cards]),
  };
  return device;
}

const offline = new Refusal(0, "offline", "");

test("a number tapped with the network away is sent when it is back", async () => {
  const device = phone(true, offline);
  const tapped = new TappedLeft(device);
  await tapped.add("game", SCENE, BEN, 3);
  const sent = tapped.add("game", SCENE, BEN, 5);
  await settled();
  tapped.add("game", SCENE, BEN, 7);
  assert.deepEqual([tapped.of(SCENE), tapped.of({ ...SCENE, round: 1 }), tapped.isStuck], [{ b: 7 }, {}, true]);
  device.wake();
  await sent;
  assert.deepEqual(device.got.flat(), [0, 3, [], 0, 7, [3, 5]]);
  assert.equal(tapped.isStuck, false);
});

test("it outlasts a reload, and is sent until the service has done it", async () => {
  const device = phone(offline, false);
  new TappedLeft(device).add("game", SCENE, BEN, 7);
  await settled();
  await new TappedLeft(device).sendUntilDone();
  await new TappedLeft(device).sendUntilDone();
  assert.deepEqual(device.got.flat(), [0, 7, [], 0, 7, []]);
});

test("a number that the service refuses is named, and its key goes out", async () => {
  const device = phone(new Refusal(409, "round-gone", ""));
  const tapped = new TappedLeft(device);
  await tapped.add("game", SCENE, BEN, 7);
  assert.deepEqual([device.lost, tapped.of(SCENE)], [[["Ben", 7]], {}]);
});
