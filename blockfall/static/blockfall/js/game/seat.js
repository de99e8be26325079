/**
 * Plays one's own side without ever waiting for the server.
 *
 * Each lock and hold is applied at once and kept until the server confirms it. Whenever the server
 * speaks, the kept moves are played again over what it said. Nearly always that changes nothing
 * that the player can see; when it does, the falling piece starts afresh on the true stack.
 */

import { isPlaying, lock, swapHold } from "../rules/player.js";
import { budgetMs, level, rowMs } from "../rules/timing.js";
import { poseAt } from "./match.js";
import { Pilot } from "./pilot.js";
import { about, carriesOn, predict } from "./prediction.js";

/** @typedef {import("./prediction.js").Side} Side */
/** @typedef {import("./prediction.js").Move} Move */

/**
 * @typedef {object} SeatHost
 * @property {(message: object) => void} send
 * @property {(t: number) => number} gameTime Of a local time.
 * @property {(lock: import("./pilot.js").Lock & import("../rules/player.js").Effects) => void} locked
 * @property {(how: string) => void} moved
 */

const POSE_EVERY_MS = 200;
/** After a correction, the time to take in the true stack before a hard drop counts... */
const LOOK_MS = 350;
/** ...and before the client drops a piece that is overdue. The server's deadline still holds. */
const LEAST_TIME_MS = 1000;

export class Seat {
  /** @type {Move[]} */
  unconfirmed = [];
  #hasBegun = false;
  #hasNewPose = false;
  #poseToldAt = -Infinity;
  #host;

  /**
   * @param {Side} side
   * @param {import("./repeat.js").Handling} handling
   * @param {SeatHost} host
   */
  constructor(side, handling, host) {
    this.side = side;
    this.#host = host;
    this.pilot = new Pilot(handling, {
      locked: (locked) => this.#place(locked),
      hold: (t) => this.#hold(t),
      moved: (how) => {
        this.#hasNewPose = true;
        host.moved(how);
      },
    });
  }

  /** Whether all the pieces that the server has told are played, and the next is not yet known. */
  get isStalled() {
    return this.#hasBegun && isPlaying(this.side.player) && !this.side.player.piece;
  }

  /**
   * Take up the falling piece where it is by now, with the time that it has left.
   * @param {number} t
   */
  begin(t) {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    const { player } = this.side;
    // Presses before a reload are not known, but either of these took at least one.
    this.pilot.keys = Number(Boolean(player.pose) || player.hold_used);
    this.#spawn(t, 0, poseAt(player, this.#host.gameTime(t)) ?? undefined);
  }

  /** @param {number} t */
  advance(t) {
    this.pilot.advance(t);
    if (t >= this.#poseToldAt + POSE_EVERY_MS) this.tellPose(t);
  }

  /**
   * Send the piece's pose, if input has changed it.
   * @param {number} t
   */
  tellPose(t) {
    const { falling } = this.pilot;
    if (!falling || !this.#hasNewPose) return;
    this.#hasNewPose = false;
    this.#poseToldAt = t;
    const { piece, pose } = falling;
    this.#host.send({ type: "pose", ...about(this.side.player), piece, ...pose });
  }

  /** On a new socket. What the old one did deliver counts once all the same. */
  resend() {
    for (const { message } of this.unconfirmed) this.#host.send(message);
    this.#hasNewPose = this.pilot.keys > 0;
  }

  /**
   * @param {string} type
   * @param {number} n
   */
  withdraw(type, n) {
    this.unconfirmed = this.unconfirmed.filter(
      ({ message }) => message.type !== type || message.n !== n,
    );
  }

  /**
   * @param {Side} confirmed
   * @param {number} t
   * @returns {boolean} Whether the player's screen had to be corrected.
   */
  confirm(confirmed, t) {
    const before = this.side.player;
    ({ side: this.side, moves: this.unconfirmed } = predict(confirmed, this.unconfirmed));
    if (!this.#hasBegun) return false;
    const isCorrected = !carriesOn(before, this.side.player);
    if (isCorrected) {
      this.pilot.keys = 0;
      this.pilot.ignoreHardDropUntil(t + LOOK_MS);
    }
    if (isCorrected || !before.piece) this.#spawn(t, LEAST_TIME_MS);
    return isCorrected;
  }

  /** @param {import("./pilot.js").Lock} locked */
  #place(locked) {
    const { piece, pose, keys } = locked;
    const { player, next } = this.side;
    const t = this.#host.gameTime(locked.t);
    const seen = player.received;
    const after = lock(player, next, { t, piece, pose, seen, keys });
    this.pilot.isAway = locked.untouched;
    this.#make({ type: "place", ...about(player), piece, ...pose, keys, seen }, after, locked.t);
    this.#host.locked({ ...locked, ...after });
  }

  /** @param {number} t */
  #hold(t) {
    const { player, next } = this.side;
    if (player.hold_used) return;
    this.#make(
      { type: "hold", ...about(player) },
      swapHold(player, next, this.#host.gameTime(t)),
      t,
    );
    this.#host.moved("hold");
  }

  /**
   * @param {Move["message"]} message
   * @param {Side} after
   * @param {number} t
   */
  #make(message, after, t) {
    this.unconfirmed.push({ message, t: this.#host.gameTime(t) });
    this.side = after;
    this.#host.send(message);
    this.#spawn(t, 0);
  }

  /**
   * @param {number} t
   * @param {number} leastMs
   * @param {import("../rules/pieces.js").Pose} [pose]
   */
  #spawn(t, leastMs, pose) {
    const { player } = this.side;
    const { stack, piece } = player;
    this.#hasNewPose = false;
    if (!piece || !isPlaying(player)) return this.pilot.clear();
    const speed = level(player.pieces);
    const left = player.appeared_at + budgetMs(speed) - this.#host.gameTime(t);
    const dropAt = t + Math.max(left, leastMs);
    this.pilot.spawn({ stack, piece, pose, rowMs: rowMs(speed), dropAt }, t);
  }
}
