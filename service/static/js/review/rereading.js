// Reads a photo again: as another kind, or after the players' decks have been put right.

import { call, get } from "../api.js";
import { h, redraw } from "../dom.js";
import { deckName, deckPicture, giveDeck, pickDeck } from "../parts/decks.js";
import { openDialog } from "../parts/dialogs.js";
import { notify } from "../parts/notices.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { isStill, photosOf } from "./counts.js";

export async function readAgain(draft, photoId, kind) {
  notify(t("round.reading", { n: 1 }));
  await draft.sync();
  await draft.addPhoto(() => call("POST", `${draft.path}/photos/${photoId}`, { kind }));
  notify(t("album.read-again"));
}

export async function checkDecks(draft) {
  const path = `/internal/games/${draft.game}`;
  const was = await get(path);
  const now = structuredClone(was);
  const holders = now.players.filter((player) => player.status !== "left");
  if (!(await deckDialog(holders, now.preset === "ligretto"))) return;
  await call("PUT", `${path}/setup`, { was, now });
  const spreads = photosOf(draft.review).filter((photo) => isStill(photo) && photo.kind !== "piles");
  for (const photo of spreads) await readAgain(draft, photo.id, photo.kind);
}

/** Changes the players' decks in place, and resolves to whether that was confirmed. */
function deckDialog(players, taughtFirst) {
  return openDialog(t("recheck.title"), (close) => {
    const grid = h("div.deck-grid");
    const change = async (player) => {
      giveDeck(players, player, await pickDeck(players, player, taughtFirst));
      draw();
    };
    const tile = (player) =>
      h(
        "button.deck-tile",
        { "data-key": player.id, onclick: () => change(player) },
        deckPicture(player.deck),
        h("span", player.name),
        h("small", deckName(player.deck)),
      );
    const draw = () => redraw(grid, players.map(tile));
    draw();
    return [h("p", t("recheck.hint")), grid, answer(t("recheck.read"), () => close(true), ".primary")];
  });
}
