// Line icons on a grid of 24.

import { h } from "../html.js";

/** @type {Record<string, string>} */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bolt: "M13 2L4 14h7l-1 8 9-12h-7z",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  cards: "M9 3h11v15H9zM5 7v14h11",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  check: "M4 13l5 5L20 6",
  close: "M6 6l12 12M18 6L6 18",
  crown: "M3 8l4.5 4L12 5l4.5 7L21 8l-2 11H5z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  fullscreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  help: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20M9 9.5a3 3 0 1 1 4.5 2.5c-1 .6-1.5 1-1.5 2M12 17.5v.1",
  image: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9v.1",
  minus: "M5 12h14",
  more: "M5 12v.1M12 12v.1M19 12v.1",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  people: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2 20c0-7 14-7 14 0M16 4.5c3.5 1 3.5 5 0 6M19 15c2 1 3 3 3 5",
  phone: "M7 2h10v20H7zM11 18h2",
  play: "M8 5l11 7-11 7z",
  plus: "M5 12h14M12 5v14",
  rules: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  share: "M12 15V3M8 7l4-4 4 4M7 11H5v10h14V11h-2",
  speaker: "M3 9h4l5-4v14l-5-4H3zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  television: "M3 5h18v12H3zM8 21h8",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  undo: "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-3",
  upload: "M12 15V4M7 8l5-5 5 5M5 20h14",
  video: "M2 6h14v12H2zM16 10l6-3v10l-6-3",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
};

/** @param {string} name */
export function icon(name) {
  return h(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
}
