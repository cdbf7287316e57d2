// Moves between screens.

export const gameLink = (game) => `#/game/${game.id}`;
export const roundLink = (game, round) => `#/game/${game.id}/round${round ? `/${round.id}` : ""}`;
export const videoLink = (game, way) => `#/game/${game.id}/video/${way}`;

export function go(link) {
  location.hash = link;
}

/** For a screen that is finished with, so that Back doesn't return to it. */
export function moveOn(link) {
  location.replace(link);
}
