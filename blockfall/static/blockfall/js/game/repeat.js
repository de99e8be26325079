/** Key repeat for left and right, on the inputs' own clock. */

/**
 * @typedef {object} Handling Times are milliseconds.
 * @property {number} das How long a direction is held before it repeats.
 * @property {number} arr The time between repeats; 0 goes straight to the wall.
 * @property {number} softDrop How many times faster than gravity; 0 goes straight to the floor.
 * @property {number} repeatPause How long the repeat rests after a lock or a turn.
 */

export class Repeat {
  /** When the next repeat is due. */
  dueAt = Infinity;
  /** Whether an instant repeat has begun, and so keeps the piece against the wall. */
  isSliding = false;
  /** @type {{direction: number, since: number}[]} The latest press is last, and wins. */
  #held = [];
  #handling;

  /** @param {Handling} handling */
  constructor(handling) {
    this.#handling = handling;
  }

  /** -1 for left, 1 for right, 0 when neither is held. */
  get direction() {
    return this.#held.at(-1)?.direction ?? 0;
  }

  /**
   * @param {number} direction
   * @param {number} t
   */
  press(direction, t) {
    this.#forget(direction);
    this.#held.push({ direction, since: t });
    this.#waitUntil(t + this.#handling.das);
  }

  /**
   * The other direction, if it is still held, carries on with the charge that it had.
   * @param {number} direction
   * @param {number} t
   */
  release(direction, t) {
    const wasRepeating = this.direction === direction;
    this.#forget(direction);
    if (!wasRepeating) return;
    const { das, arr } = this.#handling;
    const other = this.#held.at(-1);
    this.#waitUntil(other ? Math.max(t + arr, other.since + das) : Infinity);
  }

  /** @param {number} t */
  pause(t) {
    const { repeatPause } = this.#handling;
    if (!repeatPause || !this.direction) return;
    this.#waitUntil(Math.max(t + repeatPause, this.isSliding ? t : this.dueAt));
  }

  /** Take the repeat that is due. */
  fire() {
    const { arr } = this.#handling;
    this.isSliding = arr === 0;
    this.dueAt += arr || Infinity;
  }

  /** @param {number} direction */
  #forget(direction) {
    this.#held = this.#held.filter((held) => held.direction !== direction);
  }

  /** @param {number} t */
  #waitUntil(t) {
    this.isSliding = false;
    this.dueAt = t;
  }
}
