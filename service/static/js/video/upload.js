// A recorded video on its way to the service. It goes on while other screens are shown.

import { call, get, pause, Refusal } from "../api.js";
import { signal } from "../vendor/preact.js";
import { stopFilming } from "./actions.js";
import { thisDevice } from "./capture.js";
import { videoPath } from "./filmed.js";
import { sendInPieces, uploadId } from "./pieces.js";
import { keepAwake } from "./wake.js";

const PIECE_PATIENCE_MS = 60_000;

/**
 * @typedef {object} UploadState
 * @property {string} gameId
 * @property {"sending" | "stuck" | "refused" | "sent"} step
 * @property {number} share
 * @property {Refusal} [trouble] Why it was refused.
 * @property {string} [replaces] The film that the game's scene had before.
 */

class Upload {
  state = signal(/** @type {UploadState | null} */ (null));
  /** @type {{gameId: string, file: File} | null} */
  #picked = null;
  #run = new AbortController();

  get isSending() {
    return this.state.value?.step === "sending" || this.state.value?.step === "stuck";
  }

  /** With `again`, even if the game has had rounds from that file. @param {string} gameId @param {File} file */
  async send(gameId, file, again = false) {
    this.#run.abort();
    const run = new AbortController();
    [this.#run, this.#picked] = [run, { gameId, file }];
    /** @param {Omit<UploadState, "gameId">} state */
    const report = (state) => {
      if (!run.signal.aborted) this.state.value = { gameId, ...state };
    };
    const [path, sent] = [`${videoPath(gameId)}/recording`, { upload: uploadId(file), size: file.size }];
    const query = `upload=${sent.upload}&size=${sent.size}`;
    /** @type {string | undefined} */
    let replaces;
    /** @type {import("./pieces.js").Receiver} */
    const receiver = {
      async add(offset, piece) {
        if (!piece.size) replaces = await makeWay(gameId);
        return call("PATCH", `${path}?${query}&offset=${offset}`, piece, PIECE_PATIENCE_MS);
      },
      finish: () => call("POST", path, { ...sent, name: file.name, again }),
      progress: (share, isStuck) => report({ step: isStuck ? "stuck" : "sending", share }),
      pause,
    };
    report({ step: "sending", share: 0 });
    keepAwake(run.signal);
    try {
      await sendInPieces(file, receiver, run.signal);
      report({ step: "sent", share: 1, replaces });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      report({ step: "refused", share: 0, trouble: error });
    } finally {
      run.abort();
    }
  }

  /** After a refusal. What has arrived isn't sent again. */
  retry(again = false) {
    if (this.#picked) this.send(this.#picked.gameId, this.#picked.file, again);
  }

  async cancel() {
    const picked = this.#picked;
    this.#run.abort();
    this.state.value = null;
    if (picked) await call("DELETE", `${videoPath(picked.gameId)}/recording?upload=${uploadId(picked.file)}`);
  }
}

/**
 * Stops this device's own camera, if no round is lost by that. Resolves to the film that the scene has.
 * @param {string} gameId
 */
async function makeWay(gameId) {
  const { scene } = await get(videoPath(gameId));
  if (scene?.device === thisDevice && !scene.under_way) await stopFilming({ game: { id: gameId }, scene });
  return scene?.film;
}

export const upload = new Upload();
