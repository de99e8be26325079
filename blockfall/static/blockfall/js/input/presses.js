/** Joins keys, fingers and gamepad buttons into one stream of timed presses and releases. */

/**
 * @typedef {object} Sink Times are on the clock of `performance.now()`.
 * @property {(action: string, t: number) => void} press
 * @property {(action: string, t: number) => void} release
 */

export class Presses {
  /** @type {Map<string, string>} What each key, finger or button is holding. */
  #held = new Map();
  #sink;
  #isActive;

  /**
   * @param {Sink} sink
   * @param {() => boolean} isActive While false, inputs keep their usual meaning on the page.
   */
  constructor(sink, isActive) {
    this.#sink = sink;
    this.#isActive = isActive;
  }

  get isActive() {
    return this.#isActive();
  }

  /**
   * @param {string} source
   * @param {string} action
   * @param {number} t
   */
  down(source, action, t) {
    if (!this.isActive || this.#held.get(source) === action) return;
    this.up(source, t);
    // A second key for an action that is held is a fresh press.
    if (this.#holds(action)) this.#sink.release(action, t);
    this.#held.set(source, action);
    this.#sink.press(action, t);
  }

  /**
   * @param {string} source
   * @param {number} t
   * @returns {boolean} Whether the source was down.
   */
  up(source, t) {
    const action = this.#held.get(source);
    if (!action) return false;
    this.#held.delete(source);
    if (!this.#holds(action)) this.#sink.release(action, t);
    return true;
  }

  /** @param {string} source */
  isDown(source) {
    return this.#held.has(source);
  }

  /** @param {number} t */
  releaseAll(t) {
    for (const source of [...this.#held.keys()]) this.up(source, t);
  }

  /** @param {string} action */
  #holds(action) {
    return [...this.#held.values()].includes(action);
  }
}
