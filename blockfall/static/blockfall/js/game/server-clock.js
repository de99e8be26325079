const LONGEST_DELAY_MS = 2000;

/**
 * The server's time, worked out from its messages and a local clock that only ever ticks on.
 * The computer's date is never read, so it does not matter what that says.
 */
export class ServerClock {
  /** The server's clock is ahead of the local one by something between these two. */
  #least = -Infinity;
  #most = Infinity;

  get #offset() {
    return this.#most === Infinity ? this.#least : (this.#least + this.#most) / 2;
  }

  /**
   * The server's clock read `now` at some moment between two local times.
   * @param {number} now
   * @param {number} receivedAt
   * @param {number} [askedAt]
   */
  observe(now, receivedAt, askedAt = -Infinity) {
    const least = now - receivedAt;
    const most = now + 1 - askedAt;
    // They disagree after drift, or when the computer has slept: believe the newer.
    const agrees = least <= this.#most && most >= this.#least;
    this.#least = agrees ? Math.max(this.#least, least) : least;
    this.#most = agrees ? Math.min(this.#most, most) : most;
  }

  /**
   * Start afresh if a reading is older than any delay explains. `observe` takes it for a late one.
   * @param {number} now
   * @param {number} receivedAt
   */
  forgetIfBehind(now, receivedAt) {
    if (this.toServer(receivedAt) - now < LONGEST_DELAY_MS) return;
    this.#least = -Infinity;
    this.#most = Infinity;
  }

  /** @param {number} local */
  toServer(local) {
    return local + this.#offset;
  }

  /** @param {number} server */
  toLocal(server) {
    return server - this.#offset;
  }
}
