/** A drill's own time. It stands at 0 until it is first started. */
export class Stopwatch {
  #elapsed = 0;
  /** @type {number | null} */
  #since = null;

  get isRunning() {
    return this.#since !== null;
  }

  /** @param {number} now */
  timeAt(now) {
    return this.#elapsed + Math.max(0, now - (this.#since ?? now));
  }

  /** @param {number} now */
  start(now) {
    this.#since ??= now;
  }

  /** @param {number} now */
  stop(now) {
    this.#elapsed = this.timeAt(now);
    this.#since = null;
  }
}
