/** Flashes, trails and shards. They are painted over the game, and never hold it up. */

import { cells } from "../rules/pieces.js";
import { HEIGHT, WIDTH } from "../rules/stack.js";

/** @typedef {import("./surface.js").Surface} Surface */
/** @typedef {(surface: Surface, progress: number) => void} Painter */

/**
 * @typedef {object} ShownLock
 * @property {import("../rules/pieces.js").Piece} piece
 * @property {import("../rules/pieces.js").Pose} pose
 * @property {import("../rules/stack.js").Stack} filled The stack before any row vanished.
 * @property {readonly number[]} cleared The `y` in `filled` of each row that vanished.
 * @property {readonly {lines: number}[]} [risen]
 * @property {number} [hardRows] How far the piece was dropped.
 */

const SHARD_MS = 520;

export class Effects {
  /** @type {{from: number, ms: number, paint: Painter}[]} */
  #running = [];
  #tiles;

  /** @param {import("./tiles.js").Tiles} tiles */
  constructor(tiles) {
    this.#tiles = tiles;
  }

  /**
   * Forget what is over, or lies ahead because time was wound back.
   * @param {number} now
   * @returns {boolean} Whether anything is left to paint.
   */
  prune(now) {
    this.#running = this.#running.filter(({ from, ms }) => Math.abs(now - from) < ms);
    return this.#running.length > 0;
  }

  /**
   * @param {Surface} surface
   * @param {number} now
   */
  paint(surface, now) {
    for (const { from, ms, paint } of this.#running) paint(surface, Math.max(0, now - from) / ms);
  }

  /**
   * @param {ShownLock} lock
   * @param {number} now
   */
  lock({ piece, pose, filled, cleared, risen = [], hardRows = 0 }, now) {
    const covered = cells(piece, pose);
    const lines = risen.reduce((sum, batch) => sum + batch.lines, 0);
    if (hardRows) this.#trail(piece, covered, hardRows, now);
    if (lines) this.#flash("--bad", 0.55, [[0, HEIGHT - lines, WIDTH, lines]], now, 280);
    if (cleared.length) {
      const rows = cleared.map((y) => [0, y, WIDTH, 1]);
      this.#flash("--text", 0.75, rows, now, 190);
      this.#shatter(filled, cleared, now);
    } else {
      const squares = covered.map(([x, y]) => [x, y - lines, 1, 1]);
      this.#flash("--text", 0.55, squares, now, 150);
    }
  }

  /**
   * Full rows shrink away where they stood.
   * @param {ShownLock} lock
   * @param {number} from
   * @param {number} ms
   */
  shrink({ filled, cleared }, from, ms) {
    this.#add(from, ms, (surface, progress) => {
      const size = 1 - progress ** 2;
      for (const y of cleared) {
        for (let x = 0; x < WIDTH; x++) this.#tiles.paint(surface, filled[y][x], [[x, y]], 1, size);
      }
    });
  }

  /**
   * @param {number} from
   * @param {number} ms
   * @param {Painter} paint
   */
  #add(from, ms, paint) {
    this.prune(from); // A hidden tab paints nothing, so nothing else would.
    this.#running.push({ from, ms, paint });
  }

  /**
   * @param {string} colour
   * @param {number} strength
   * @param {number[][]} rectangles
   * @param {number} from
   * @param {number} ms
   */
  #flash(colour, strength, rectangles, from, ms) {
    this.#add(from, ms, (surface, progress) => {
      surface.ink(this.#tiles.colour(colour), strength * (1 - progress) ** 2);
      for (const [x, y, width, height] of rectangles) surface.fill(x, y, width, height);
    });
  }

  /**
   * @param {string} letter
   * @param {import("./tiles.js").Cells} covered
   * @param {number} rows
   * @param {number} from
   */
  #trail(letter, covered, rows, from) {
    const tops = covered.filter(([x, y]) => !covered.some((cell) => cell[0] === x && cell[1] < y));
    this.#add(from, 150, (surface, progress) => {
      const length = rows * (1 - progress) ** 2;
      surface.ink(this.#tiles.colour(letter), 0.2 * (1 - progress));
      for (const [x, y] of tops) surface.fill(x, y - length, 1, length);
    });
  }

  /**
   * @param {ShownLock["filled"]} filled
   * @param {readonly number[]} cleared
   * @param {number} from
   */
  #shatter(filled, cleared, from) {
    const shards = cleared.flatMap((y) =>
      [...filled[y]].map((letter, x) => ({
        colour: this.#tiles.colour(letter),
        x: x + Math.random(),
        y: y + Math.random(),
        across: (x - WIDTH / 2) * 0.35 + Math.random() * 2 - 1,
        up: 3 + Math.random() * 6,
        size: 0.15 + Math.random() * 0.25,
      })),
    );
    this.#add(from, SHARD_MS, (surface, t) => {
      for (const { colour, x, y, across, up, size } of shards) {
        surface.ink(colour, 1 - t * t);
        surface.fill(x + across * t, y - up * t + 7 * t * t, size, size);
      }
    });
  }
}
