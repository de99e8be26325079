/** The socket of an arena or a set. docs/lobby-socket.md describes its messages. */

import { CLOSE, Link, socketAt } from "./link.js";
import { probeAt, RETRIES } from "./retries.js";

/** After a logout elsewhere the page goes on as a visitor's: a projector has nobody to reload it. */
const AFTER_LOGOUT_MS = 5000;

export class Feed {
  /** @type {Map<string, ((message: any) => void)[]>} */
  #listeners = new Map();
  #isReady = false;
  #serverAhead = 0;
  #link;

  /** @param {string} path */
  constructor(path) {
    this.#link = new Link({
      open: socketAt(path),
      probe: probeAt(path),
      retries: () => (this.#isReady ? RETRIES.prompt : RETRIES.idle),
      onMessage: (message) => this.#tell(message),
      onPong: ({ now }) => {
        this.#serverAhead = now - Date.now();
      },
      onStatus: (status, code) => {
        if (status === "open") this.#sayIfHere();
        if (code === CLOSE.signedOut) setTimeout(() => this.#link.connect(), AFTER_LOGOUT_MS);
        this.#tell({ type: "status", status });
      },
    });
  }

  /** By the server's clock. */
  get now() {
    return Date.now() + this.#serverAhead;
  }

  connect() {
    this.#link.connect();
    document.addEventListener("visibilitychange", () => this.#sayIfHere());
    addEventListener("pagehide", () => this.#link.close());
    addEventListener("pageshow", (event) => event.persisted && this.#link.connect());
  }

  /** From now on, and while it is shown, this page can take its player into a game. */
  beReady() {
    this.#isReady = true;
    this.#sayIfHere();
  }

  /**
   * @param {string} type A message's, or "status" for the link's.
   * @param {(message: any) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  #sayIfHere() {
    if (this.#isReady) this.#link.send({ type: "here", here: !document.hidden });
  }

  /** @param {{type: string} & Record<string, unknown>} message */
  #tell(message) {
    for (const listener of this.#listeners.get(message.type) ?? []) listener(message);
  }
}
