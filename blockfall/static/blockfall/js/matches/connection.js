/** Joins a `Duel` to its socket. */

import { Duel } from "../game/duel.js";
import { CLOSE, Link } from "../net/link.js";
import { RETRIES } from "../net/retries.js";

/** For the answer that carries a new session's cookie to reach the browser. */
const NEW_COOKIE_MS = 1500;
/** If neither page spoke from half a second after an attack, the server would suspect a break. */
const AFTER_ATTACK_MS = 600;

export class Connection {
  /** @type {number | null} The latest round trip, in milliseconds. */
  delay = null;
  closeCode = 0;
  /** The close code with which this page lost its seat, or 0. From then on it watches. */
  lostSeat = 0;
  /** Sent so that a page which reconnects by itself cannot take the seat from a newer page. */
  #pageId = crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
  /** Sent so that an attempt which was given up cannot take the seat from a later one. */
  #attempts = 0;
  #hasJoined = false;

  /**
   * @param {(query: string) => WebSocket} open
   * @param {import("../game/repeat.js").Handling} handling
   * @param {{onNews: (news: import("../game/duel.js").News) => void, onEnd: () => void,
   *   onSaid?: (said: object) => void}} listener
   * @param {import("../net/link.js").LinkOptions["probe"]} [probe]
   */
  constructor(open, handling, { onNews, onEnd, onSaid }, probe) {
    this.duel = new Duel(handling, (message) => this.link.send(message), onNews);
    this.link = new Link({
      open: () => open(`${this.#query}&attempt=${++this.#attempts}`),
      probe,
      retries: () => (this.#isWatching ? RETRIES.idle : RETRIES.urgent),
      onMessage: (message) => {
        if (message.type === "said") return onSaid?.(message);
        if (message.type === "state") this.#onJoined(message.you);
        if (message.type === "event" && message.batch) this.#onAttack();
        this.duel.receive(message, performance.now());
        if (!this.duel.match?.end) return;
        this.link.close();
        onEnd();
      },
      onPong: ({ now }, sentAt, receivedAt) => {
        this.duel.clock.observe(now, receivedAt, sentAt);
        this.delay = receivedAt - sentAt;
      },
      onStatus: (status, closeCode = 0) => {
        this.closeCode = closeCode;
        if (status === "reconnecting") this.duel.goOffline();
        else if (status === "closed" && !this.duel.match?.end) this.#onClosed(closeCode);
      },
    });
  }

  /** For a player's page. A socket that is opened after the session has ended only watches. */
  get isSignedOut() {
    return this.lostSeat ? this.lostSeat === CLOSE.signedOut : this.#isWatching;
  }

  /** Take the seat from whichever page has it. */
  takeSeat() {
    this.lostSeat = 0;
    this.#hasJoined = false;
    this.duel.comeBack();
    this.link.connect();
  }

  get #query() {
    const again = this.#hasJoined || this.lostSeat ? "&again=1" : "";
    return `?page=${this.#pageId}${again}${this.lostSeat ? "&watch=1" : ""}`;
  }

  get #isWatching() {
    return this.#hasJoined && this.duel.match?.you === null;
  }

  /** @param {number | null} seat */
  #onJoined(seat) {
    this.#hasJoined = true;
    if (seat !== null) this.lostSeat = 0;
  }

  #onAttack() {
    if (this.#isWatching) return;
    // The link's own pings count from 1, so it ignores the answer.
    setTimeout(() => this.link.send({ type: "ping", id: 0 }), AFTER_ATTACK_MS);
  }

  /** @param {number} code */
  #onClosed(code) {
    this.duel.leave();
    // The same code twice: the server will not have this page as a watcher either.
    if (code === this.lostSeat || (code !== CLOSE.takenOver && code !== CLOSE.signedOut)) return;
    this.lostSeat = code;
    this.link.connect();
    if (code === CLOSE.signedOut) setTimeout(() => this.#tryNewSession(), NEW_COOKIE_MS);
  }

  /** A new password ends every session, but gives the browser that set it another. */
  #tryNewSession() {
    if (this.lostSeat !== CLOSE.signedOut || this.duel.match?.end) return;
    this.lostSeat = 0;
    this.duel.comeBack();
    this.link.connect();
  }
}
