// The ways a photo can arrive: the camera, a file, a drop or a paste. Each calls `use(files)`.

import { hasLiveCamera } from "../video/camera.js";
import { liveStill } from "./live.js";

/** @typedef {(files: File[]) => unknown} Use */

const PICTURES = "image/*,.heic,.heif";

/** @param {Use} use */
export function takePhoto(use) {
  const cameraApp = () => pick({ capture: "environment" }, use);
  return hasLiveCamera() ? liveStill(use, cameraApp) : cameraApp();
}

/** @param {Use} use */
export function chooseFiles(use) {
  pick({ multiple: "", accept: `${PICTURES},video/*` }, use);
}

/** @param {Record<string, string>} attributes @param {Use} use */
function pick(attributes, use) {
  // Safari loses the choice if the input isn't in the document, and the rest of it is inert under a dialog.
  const holder = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  document.getElementById("picker")?.remove();
  const input = document.createElement("input");
  for (const [name, value] of Object.entries({
    id: "picker",
    type: "file",
    accept: PICTURES,
    hidden: "",
    ...attributes,
  })) {
    input.setAttribute(name, value);
  }
  input.onchange = () => input.files?.length && use([...input.files]);
  holder.append(input);
  input.click();
}

/** @param {AbortSignal} visit @param {Use} use */
export function acceptDropAndPaste(visit, use) {
  /** @param {boolean} on */
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  /** @param {Event} event @param {FileList | undefined} files */
  const take = (event, files) => {
    highlight(false);
    if (!files?.length) return;
    event.preventDefault();
    use([...files]);
  };
  addEventListener(
    "dragover",
    (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      highlight(true);
    },
    { signal: visit },
  );
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false), { signal: visit });
  addEventListener("drop", (event) => take(event, event.dataTransfer?.files), { signal: visit });
  addEventListener("paste", (event) => take(event, event.clipboardData?.files), { signal: visit });
}
