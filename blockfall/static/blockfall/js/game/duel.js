/**
 * A live match as one client knows it, for a player or a watcher. Messages and timed presses go
 * in; messages and news come out. Times are local unless they are called game time.
 */

import { lock } from "../rules/player.js";
import { applyMessage, poseAt } from "./match.js";
import { Seat } from "./seat.js";
import { ServerClock } from "./server-clock.js";

/** @typedef {import("./match.js").Match} Match */
/** @typedef {import("./match.js").Message} Message */
/** @typedef {import("../rules/pieces.js").Piece} Piece */
/** @typedef {import("../rules/pieces.js").Pose} Pose */
/** @typedef {import("../rules/player.js").Effects & {piece: Piece, pose: Pose, hardRows: number}} Lock */
/** @typedef {"loading" | "ready" | "countdown" | "playing" | "over"} Phase */

/**
 * @typedef {{type: "lock", seat: number, lock: Lock}
 *   | {type: "move", how: string}
 *   | {type: "incoming", lines: number}
 *   | {type: "correction", cause: "drop" | "garbage" | "unknown"}} News
 */

/** Refusals that the client's own checks cannot foresee from the state that comes with them. */
const UNFORESEEN = ["illegal_pose", "bad_seen", "malformed", "not_started"];

export class Duel {
  /** @type {Match | null} */
  match = null;
  /** @type {Seat | null} Null for a watcher. */
  seat = null;
  clock = new ServerClock();
  /** False from a lost socket until the next one's first state. */
  #isOnline = false;
  #onlineAt = 0;
  #hasLeft = false;
  /** @type {Set<"ready" | "resign">} Kept, in case the socket is down or about to be. */
  #requests = new Set();
  #handling;
  #transmit;
  #tell;

  /**
   * @param {import("./repeat.js").Handling} handling
   * @param {(message: object) => void} transmit
   * @param {(news: News) => void} tell
   */
  constructor(handling, transmit, tell) {
    this.#handling = handling;
    this.#transmit = transmit;
    this.#tell = tell;
  }

  /** @param {number} t */
  gameTime(t) {
    return this.clock.toServer(t) - (this.match?.starts_at ?? Infinity);
  }

  /**
   * @param {number} t
   * @returns {Phase}
   */
  phase(t) {
    if (!this.match) return "loading";
    if (this.match.end) return "over";
    if (this.match.starts_at === null) return "ready";
    return this.gameTime(t) < 0 ? "countdown" : "playing";
  }

  /**
   * A seat as it should be shown: one's own runs ahead of the server.
   * @param {Match} match
   * @param {number} seat
   * @param {number} t
   */
  side(match, seat, t) {
    const own = seat === match.you ? this.seat : null;
    if (own) return { ...own.side, pose: own.pilot.falling?.pose ?? null };
    const player = match.players[seat];
    const pose = this.phase(t) === "playing" ? poseAt(player, this.gameTime(t)) : null;
    return { player, next: seat === match.you ? match.next : [], pose };
  }

  /** @param {"ready" | "resign"} type */
  request(type) {
    if (this.#hasLeft) return;
    this.#requests.add(type);
    this.#send({ type });
  }

  /**
   * Whether a request is on its way: neither answered nor given up.
   * @param {"ready" | "resign"} type
   */
  isAsking(type) {
    return this.#requests.has(type);
  }

  /** @param {number} t */
  advance(t) {
    this.#beginIfDue(t);
    this.seat?.advance(t);
  }

  /**
   * @param {string} action
   * @param {number} t
   */
  press(action, t) {
    this.#beginIfDue(t);
    this.seat?.pilot.press(action, t);
  }

  /**
   * @param {string} action
   * @param {number} t
   */
  release(action, t) {
    this.#beginIfDue(t);
    this.seat?.pilot.release(action, t);
  }

  /** The socket is gone. Play goes on, and what is played meanwhile goes out on the next. */
  goOffline() {
    this.#isOnline = false;
  }

  /** The seat is somebody else's now. A later `state` starts from nothing. */
  leave() {
    this.goOffline();
    this.seat = null;
    this.#hasLeft = true;
    this.#requests.clear();
  }

  /** A new socket is about to ask for the seat. Requests are kept for it. */
  comeBack() {
    this.goOffline();
    this.#hasLeft = false;
  }

  /**
   * @param {Message} message
   * @param {number} t
   */
  receive(message, t) {
    const before = this.match ?? (message.type === "state" ? message : null);
    if (!before) return;
    const match = applyMessage(before, message);
    this.match = match;
    if (message.type === "event") {
      this.clock.observe((match.starts_at ?? 0) + message.event.t, t);
      this.#confirm(match, t, message.event.type === "drop" ? "drop" : "garbage");
      this.#tellOfEvent(before, message);
    } else if (message.type === "state" || message.type === "error") {
      // A new socket may speak by a clock that has been set since the last one opened.
      if (!this.#isOnline) this.clock.forgetIfBehind(match.now, t);
      this.clock.observe(match.now, t);
      if (message.type === "error" && UNFORESEEN.includes(message.code)) {
        this.seat?.withdraw(message.about, message.n);
      }
      this.#confirm(match, t, "unknown");
      this.#settleRequests(match, message.type === "error" ? message.about : "");
      if (!this.#isOnline) this.#comeOnline(match, t);
    }
  }

  /** @param {object} message */
  #send(message) {
    if (this.#isOnline) this.#transmit(message);
  }

  /** @param {number} t */
  #beginIfDue(t) {
    const startsAt = this.clock.toLocal(this.match?.starts_at ?? Infinity);
    if (t >= startsAt) this.seat?.begin(Math.max(startsAt, this.#onlineAt));
  }

  /**
   * @param {Match} match
   * @param {string} refused
   */
  #settleRequests({ you, ready, end }, refused) {
    for (const type of this.#requests) {
      const isSettled = you === null || end || type === refused || (type === "ready" && ready[you]);
      if (isSettled) this.#requests.delete(type);
    }
  }

  /**
   * @param {Match} match
   * @param {number} t
   */
  #comeOnline({ you, end }, t) {
    this.#isOnline = true;
    this.#hasLeft = you === null;
    this.#onlineAt = t;
    if (you === null || end) return;
    this.seat?.resend();
    for (const type of this.#requests) this.#send({ type });
  }

  /**
   * @param {Match} match
   * @param {number} t
   * @param {"drop" | "garbage" | "unknown"} cause Of a correction, should there be one.
   */
  #confirm({ you, players, next, end }, t, cause) {
    if (you === null || end) {
      this.seat = null;
      return;
    }
    const side = { player: players[you], next };
    this.seat ??= new Seat(side, this.#handling, {
      send: (message) => this.#send(message),
      gameTime: (local) => this.gameTime(local),
      locked: (locked) => this.#tell({ type: "lock", seat: you, lock: locked }),
      moved: (how) => this.#tell({ type: "move", how }),
    });
    if (this.seat.confirm(side, t)) this.#tell({ type: "correction", cause });
  }

  /**
   * @param {Match} before
   * @param {import("./match.js").EventMessage} message
   */
  #tellOfEvent(before, { event, player, batch }) {
    const { seat, piece, t } = event;
    // One's own placements were shown when they were made.
    if (event.type === "hold" || (event.type === "place" && seat === before.you)) return;
    const was = before.players[seat];
    const effects = lock(was, [], { t, piece, pose: event, seen: player.seen, keys: 0 });
    const hardRows = Math.max(0, event.y - (poseAt(was, t)?.y ?? 0));
    this.#tell({ type: "lock", seat, lock: { ...effects, piece, pose: event, hardRows } });
    if (batch && before.you === 1 - seat) this.#tell({ type: "incoming", lines: batch.lines });
  }
}
