import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { Refusal } from "../../../../service/static/js/api.js";
import { sendInPieces, uploadId } from "../../../../service/static/js/video/pieces.js";

const MEGABYTE = 1024 ** 2;
const content = randomBytes(9 * MEGABYTE);
const { signal } = new AbortController();

/** `mishaps` are by the number of the request that they befall. */
function service(held, mishaps = {}) {
  let requests = 0;
  function befall() {
    const mishap = mishaps[requests++];
    if (mishap === "restart") receiver.held = Buffer.alloc(0);
    if (mishap) throw new Refusal(0, "offline", "");
  }
  const receiver = {
    held,
    megabytes: 0,
    async add(offset, piece) {
      receiver.megabytes += piece.size / MEGABYTE;
      const bytes = Buffer.from(await piece.arrayBuffer());
      if (offset === receiver.held.length) receiver.held = Buffer.concat([receiver.held, bytes]);
      befall();
      return receiver.held.length;
    },
    async finish() {
      befall();
      if (!receiver.held.equals(content)) throw new Refusal(409, "upload-unfinished", "");
      return "followed";
    },
    pause: async () => {},
    progress: () => {},
  };
  return receiver;
}

for (const [name, heldMegabytes, mishaps, megabytes] of [
  ["a lost answer costs one piece", 0, { 2: "cut" }, 13],
  ["after a reload only the rest is sent", 8, {}, 1],
  ["what a restart of the service lost is sent again", 0, { 4: "restart" }, 18],
]) {
  test(name, async () => {
    const receiver = service(content.subarray(0, heldMegabytes * MEGABYTE), mishaps);
    assert.equal(await sendInPieces(new Blob([content]), receiver, signal), "followed");
    assert.equal(receiver.megabytes, megabytes);
  });
}

test("a file that has gone is not taken for a network that has", async () => {
  const file = { size: 9, slice: () => ({ arrayBuffer: () => Promise.reject(new DOMException()) }) };
  await assert.rejects(sendInPieces(file, service(Buffer.alloc(0)), signal), { code: "file-gone" });
});

test("only the same file goes on with an upload", () => {
  const file = { name: "søndag.mov", size: 8e9, lastModified: 1.8e12 };
  const others = [{}, {}, { name: "b.mov" }, { size: 1 }, { lastModified: -1 }];
  const ids = others.map((other) => uploadId({ ...file, ...other }));
  assert.deepEqual([new Set(ids).size, ids.every((id) => /^[0-9a-f]{1,60}$/.test(id))], [4, true]);
});
