/** Draws one game after another in blockfall/tv/stage.html. */

import { SEATS } from "../rules/events.js";
import { EMPTY_STACK } from "../rules/stack.js";
import { Board } from "../view/board.js";
import { part, setShown, setText } from "../view/elements.js";
import { LiveShow } from "./shows.js";

/** A game's last picture stays up for this long. */
const RESULT_MS = 4000;

export class Stage {
  /** @type {import("./shows.js").Show | null} */
  #show = null;
  #endedAt = Infinity;
  #root;
  #boards;

  /**
   * @param {HTMLElement} root
   * @param {{patterns: boolean}} settings
   */
  constructor(root, settings) {
    this.#root = root;
    this.#boards = SEATS.map((seat) => new Board(part(root, `stage-${seat}`), settings));
    const frame = (/** @type {number} */ now) => {
      requestAnimationFrame(frame);
      this.#draw(now);
    };
    requestAnimationFrame(frame);
  }

  /** Whether it is ready for another game. */
  get isFree() {
    if (this.#show?.end) this.#endedAt = Math.min(this.#endedAt, performance.now());
    return !this.#show || performance.now() - this.#endedAt >= RESULT_MS;
  }

  /** @param {{match: number, names: string[]}} featured */
  showLive({ match, names }) {
    const path = (this.#root.dataset.socket ?? "").replace(/0\/$/, `${match}/`);
    this.show(new LiveShow(path, names));
  }

  /** @param {import("./shows.js").Show | null} show */
  show(show) {
    this.#show?.close();
    this.#show = show;
    this.#endedAt = Infinity;
    for (const [seat, board] of this.#boards.entries()) {
      setText(part(board.root, "stage-name"), show?.names[seat] ?? "");
      setShown(part(board.root, "stage-winner"), false);
      board.draw({ stack: EMPTY_STACK }, performance.now());
    }
  }

  /** @param {number} now */
  #draw(now) {
    const show = this.#show;
    const sides = show?.sidesAt(now, (seat, lock) => {
      this.#boards[seat].showLock(lock, performance.now());
    });
    for (const [seat, { scene, totals }] of sides?.entries() ?? []) {
      const board = this.#boards[seat];
      board.draw(scene, now);
      board.setStats({ pieces: totals.pieces, sent: totals.sent });
      setShown(part(board.root, "stage-winner"), show?.end?.winner === seat);
    }
  }
}
