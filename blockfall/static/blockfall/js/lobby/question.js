/** Decides whether a page answers "are you there?" for its member, or puts it to them. */

/** @typedef {import("./line.js").State} State */

export class Question {
  /** The ids of the last games that the member was asked about, and said yes to. */
  #posed = 0;
  #agreed = 0;

  /** @param {number} id */
  agree(id) {
    this.#agreed = id;
  }

  /**
   * @param {State} state
   * @param {boolean} isAttentive
   * @returns {"none" | "answer" | "ask" | "wait"} The last is for the opponent's answer.
   */
  step({ pending, computer }, isAttentive) {
    if (!pending) return "none";
    if (!pending.asked) return "wait";
    const hasAgreed = pending.accepted || this.#agreed === pending.id;
    // Coming back to a page that is asking is no yes yet.
    const needsPress = !hasAgreed && (computer || this.#posed === pending.id);
    if (isAttentive && !needsPress) return "answer";
    this.#posed = pending.id;
    return "ask";
  }

  /** @param {import("./line.js").Pending} pending Whether the member has said yes to it by hand. */
  wasMeant({ id, accepted }) {
    return accepted || this.#agreed === id;
  }
}
