import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { keepAwake } from "../../../../service/static/js/video/wake.js";

test("a lock that WebKit refuses without a tap is taken at the next one, once", async () => {
  const [locks, wanted] = [[], new AbortController()];
  let isTapping = false;
  const request = async () => {
    if (!isTapping) throw new DOMException("", "NotAllowedError");
    const lock = { released: false, release: () => Object.assign(lock, { released: true }) };
    locks.push(lock);
    return lock;
  };
  globalThis.document = new EventTarget();
  Object.defineProperty(globalThis, "navigator", { value: { wakeLock: { request } } });
  const held = () => locks.map((lock) => !lock.released);

  keepAwake(wanted.signal);
  await settled();
  assert.deepEqual(held(), []);
  isTapping = true;
  for (const _ of [1, 2]) {
    document.dispatchEvent(new Event("click"));
    await settled();
  }
  assert.deepEqual(held(), [true]);
  wanted.abort();
  assert.deepEqual(held(), [false]);
});
