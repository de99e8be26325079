/** A page's line to the lobby: what it has been told, and an offer that outlasts a reconnect. */

import { Link } from "../net/link.js";

/**
 * @typedef {object} Offer
 * @property {number} id
 * @property {"seek" | "challenge" | "invite" | "rematch"} kind
 * @property {boolean} rated
 * @property {string | null} opponent
 * @property {string} code
 * @property {"waiting" | "away" | "playing" | "declined"} status
 * @property {boolean} here Whether this page made it.
 */
/**
 * @typedef {object} Challenge
 * @property {number} id
 * @property {string} name
 * @property {string | null} rating
 * @property {boolean} rated
 * @property {number | null} rematch_of
 */
/** @typedef {{match: number | null, offer: Offer | null, challenges: Challenge[], hidden: number[]}} State */
/** @typedef {{type: string} & Record<string, unknown>} Request */

const OFFERING = ["seek", "challenge", "invite", "join", "rematch"];

export class Line {
  /** @type {State} */
  state = { match: null, offer: null, challenges: [], hidden: [] };
  /** @type {Map<string, ((message: any) => void)[]>} */
  #listeners = new Map();
  /** @type {Request | null} What the member asked for while there was no connection. */
  #unsent = null;
  /** @type {Request[]} The request behind this page's offer, then any not yet answered. */
  #offered = [];
  #isResuming = false;
  #link;

  /** @param {() => WebSocket} open */
  constructor(open) {
    this.#link = new Link({
      open,
      onMessage: (message) => this.#receive(message),
      onStatus: (status, code) => this.#tell({ type: "status", status, code }),
    });
  }

  get status() {
    return this.#link.status;
  }

  connect() {
    this.#link.connect();
  }

  /** Ends this page's offer for good. */
  close() {
    this.#unsent = null;
    this.#offered = [];
    this.#link.close();
  }

  /**
   * @param {string} type A message's, or "status" for the link's.
   * @param {(message: any) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** Asks for the lobby's lists, until the next `hello`. */
  watch() {
    this.#link.send({ type: "watch" });
  }

  /** @param {Request} request */
  ask(request) {
    if (request.type === "cancel") this.#offered = [];
    if (!this.#link.send(request)) this.#unsent = request;
    else if (OFFERING.includes(request.type)) this.#offered = [...this.#offered.slice(-1), request];
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "error" && OFFERING.includes(message.request)) this.#offered.pop();
    if (message.type === "found") this.#offered = [];
    if (message.type === "hello") this.#greet();
    const before = this.state.offer;
    if (message.type === "state") this.state = message;
    this.#tell(message);
    if (message.type === "state" && this.#isResuming) this.#resume(before);
  }

  #greet() {
    const unsent = this.#unsent;
    const { offer } = this.state;
    this.#unsent = null;
    this.#isResuming = !unsent && Boolean(offer?.here) && offer?.status !== "declined";
    if (unsent) this.ask(unsent);
  }

  /**
   * The offer ended with the old socket, unless it became a match or another tab has made one.
   * @param {Offer | null} before
   */
  #resume(before) {
    this.#isResuming = false;
    const { match, offer } = this.state;
    const request = this.#offered.pop();
    if (!request) return;
    if (match) this.#receive({ type: "found", match });
    else if (!offer || offer.id === before?.id) this.ask(request);
  }

  /** @param {{type: string} & Record<string, unknown>} message */
  #tell(message) {
    for (const listener of this.#listeners.get(message.type) ?? []) listener(message);
  }
}
