/** What a stage can show: a live game through a watcher's socket, or a finished one's record. */

import { Duel } from "../game/duel.js";
import { Link, socketAt } from "../net/link.js";
import { probeAt, RETRIES } from "../net/retries.js";
import { verify } from "../record/verifying.js";
import { Timeline } from "../replay/timeline.js";
import { SEATS } from "../rules/events.js";

/**
 * @typedef {object} Side
 * @property {import("../view/board.js").Scene} scene
 * @property {{pieces: number, sent: number}} totals
 */
/** @typedef {(seat: number, lock: import("../view/effects.js").ShownLock) => void} OnLock */
/**
 * @typedef {object} Show
 * @property {readonly string[]} names
 * @property {(now: number, onLock: OnLock) => Side[] | null} sidesAt
 * @property {{winner: number | null} | null} end
 * @property {() => void} close
 */

/** A watcher's keys are never pressed. */
const NO_HANDLING = /** @type {import("../game/repeat.js").Handling} */ ({});
const LONGEST_FRAME_MS = 250;

/** @implements {Show} */
export class LiveShow {
  /** @type {{winner: number | null} | null} */
  end = null;
  /** @type {OnLock} */
  #onLock = () => {};
  #duel = new Duel(
    NO_HANDLING,
    () => {},
    (news) => news.type === "lock" && this.#onLock(news.seat, news.lock),
  );
  #link;

  /**
   * @param {string} path The game's socket.
   * @param {string[]} names
   */
  constructor(path, names) {
    this.names = names;
    this.#link = new Link({
      // Also for one of its players, whose seat must stay with their own page.
      open: () => socketAt(path)("?watch=1"),
      probe: probeAt(path),
      retries: () => RETRIES.idle,
      onMessage: (message) => {
        this.#duel.receive(message, performance.now());
        this.end = this.#duel.match?.end ?? null;
        if (this.end) this.close();
      },
      onPong: ({ now }, sentAt, receivedAt) => this.#duel.clock.observe(now, receivedAt, sentAt),
      onStatus: (status) => {
        if (status === "reconnecting") this.#duel.goOffline();
        if (status === "closed") this.end ??= { winner: null };
      },
    });
    this.#link.connect();
  }

  /** @type {Show["sidesAt"]} */
  sidesAt(now, onLock) {
    this.#onLock = onLock;
    const { match } = this.#duel;
    if (!match) return null;
    return SEATS.map((seat) => {
      const { player, pose } = this.#duel.side(match, seat, now);
      const { stack, piece, hold, hold_used: holdUsed, incoming, out_at } = player;
      const scene = { stack, piece, pose, hold, holdUsed, incoming, isOut: out_at !== null };
      return { scene, totals: player };
    });
  }

  close() {
    this.#onLock = () => {};
    this.#link.close();
  }
}

/** @implements {Show} */
export class ReplayShow {
  /** @type {{winner: number | null} | null} */
  end = null;
  #moment = { t: 0, count: 0 };
  #shownAt = performance.now();
  #timeline;

  /** @param {string} url The record's. Gives null if it cannot be had. */
  static async load(url) {
    const response = await fetch(url).catch(() => null);
    const verdict = verify(response?.ok && (await response.json().catch(() => null)));
    return verdict.valid ? new ReplayShow(new Timeline(verdict)) : null;
  }

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
    this.names = timeline.names;
  }

  /** @type {Show["sidesAt"]} */
  sidesAt(now, onLock) {
    const timeline = this.#timeline;
    const before = this.#moment;
    const moment = timeline.at(before.t + Math.min(now - this.#shownAt, LONGEST_FRAME_MS));
    this.#moment = moment;
    this.#shownAt = now;
    for (let index = before.count; index < moment.count; index++) {
      const lock = timeline.shownLock(index);
      if (lock) onLock(lock.seat, lock);
    }
    if (moment.t === timeline.duration) this.end = timeline.result;
    const { players } = timeline.games[moment.count];
    return SEATS.map((seat) => ({ scene: timeline.scene(seat, moment), totals: players[seat] }));
  }

  close() {}
}
