// A set-up while it is being filled in. Nothing here touches the page.

import { batch, signal } from "../vendor/preact.js";
import { nameKey, taken } from "./seating.js";

/** @import { Seat, Setup } from "./seating.js" */

/** Those who have a seat, and haven't left. @param {Setup} setup */
export const atTheTable = (setup) => taken(setup.players).filter((seat) => seat.status !== "left");

/** @param {Setup} setup */
const teamsIn = (setup) => [...new Set(setup.players.flatMap((seat) => seat.team ?? []))];

export class SetupForm {
  /** Why it wasn't accepted, until the next change. */
  fault = signal(/** @type {{text: string} | null} */ (null));

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = signal(setup);
    /** With those that have no players yet. */
    this.teams = signal(teamsIn(setup));
    /** What stands in the teams' fields. */
    this.typedTeams = signal(teamsIn(setup));
  }

  /** `change` is given a copy to change. New players then join a team. @param {(setup: Setup) => unknown} change */
  edit(change) {
    const setup = structuredClone(this.setup.value);
    batch(() => {
      change(setup);
      this.#fillTeams(setup, (seat) => !seat.id);
      this.setup.value = setup;
      this.fault.value = null;
    });
  }

  /** @param {number} at @param {Partial<Seat>} changes */
  editSeat(at, changes) {
    this.edit((setup) => Object.assign(setup.players[at], changes));
  }

  /** @param {Setup} fresh */
  replace(fresh) {
    this.edit((setup) => {
      Object.assign(setup, fresh);
      this.teams.value = this.typedTeams.value = teamsIn(fresh);
    });
  }

  /** Everybody is dealt into these. @param {string[]} names */
  setTeams(names) {
    this.edit((setup) => {
      this.teams.value = this.typedTeams.value = names;
      for (const seat of setup.players) seat.team = null;
      this.#fillTeams(setup, () => true);
    });
  }

  /** Whether a team's field holds a name that no other does. @param {number} at */
  isTeamClear(at) {
    const keys = this.typedTeams.value.map(nameKey);
    return keys[at] !== "" && keys.indexOf(keys[at]) === keys.lastIndexOf(keys[at]);
  }

  /**
   * While two fields hold one name, as they do on the way to a swap, the teams keep their last.
   * @param {number} at @param {string} text
   */
  typeTeam(at, text) {
    const typed = this.typedTeams.value.map((each, index) => (index === at ? text : each));
    this.typedTeams.value = typed;
    if (!typed.every((_, index) => this.isTeamClear(index))) return;
    const names = typed.map((name) => name.trim());
    this.edit((setup) => {
      for (const seat of setup.players) seat.team &&= names[this.teams.value.indexOf(seat.team)];
      this.teams.value = names;
    });
  }

  /** Each without a team joins the smallest. @param {Setup} setup @param {(seat: Seat) => boolean} isMeant */
  #fillTeams(setup, isMeant) {
    const seats = atTheTable(setup);
    /** @param {string} name */
    const size = (name) => seats.filter((seat) => seat.team === name).length;
    for (const seat of seats.filter(isMeant)) {
      seat.team ??= [...this.teams.value].sort((a, b) => size(a) - size(b))[0] ?? null;
    }
  }
}
