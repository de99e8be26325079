/** Joins a `Duel` to its socket. */

import { Duel } from "../game/duel.js";
import { CLOSE, Link } from "../net/link.js";

const REOPEN_MS = 500;

export class Connection {
  /** @type {number | null} The latest round trip, in milliseconds. */
  delay = null;
  closeCode = 0;
  /** With these two, a page that reconnects by itself cannot take the seat from a newer page. */
  #page = crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
  #hasSeat = false;

  /**
   * @param {(query: string) => WebSocket} open
   * @param {import("../game/repeat.js").Handling} handling
   * @param {{tell: (news: import("../game/duel.js").News) => void, ended: () => void}} listener
   */
  constructor(open, handling, { tell, ended }) {
    this.duel = new Duel(handling, (message) => this.link.send(message), tell);
    this.link = new Link({
      open: () => open(`?page=${this.#page}${this.#hasSeat ? "&again=1" : ""}`),
      onMessage: (message) => {
        this.#hasSeat = true;
        this.duel.receive(message, performance.now());
        if (!this.duel.match?.end) return;
        this.link.close();
        ended();
      },
      onPong: ({ now }, sentAt, receivedAt) => {
        this.duel.clock.observe(now, receivedAt, sentAt);
        this.delay = receivedAt - sentAt;
      },
      onStatus: (status, closeCode = 0) => {
        this.closeCode = closeCode;
        if (status === "reconnecting") this.duel.goOffline();
        else if (status === "closed" && !this.duel.match?.end) this.#closedEarly();
      },
    });
  }

  #closedEarly() {
    if (this.closeCode !== CLOSE.over) {
      this.#hasSeat = false;
      return this.duel.leave();
    }
    // A proxy may close in good order too. Only the server's own word ends the game.
    this.duel.goOffline();
    setTimeout(() => this.link.connect(), REOPEN_MS);
  }
}
