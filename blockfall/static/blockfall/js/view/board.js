/** Draws one player's side in blockfall/game/board.html. It repaints only what has changed. */

import { totalLines } from "../rules/garbage.js";
import { cells, SHAPES } from "../rules/pieces.js";
import { PREVIEW_SHOWN } from "../rules/player.js";
import { EMPTY, EMPTY_STACK, HEIGHT, height, landing, WIDTH } from "../rules/stack.js";
import { Effects } from "./effects.js";
import { part, setShown, setText } from "./elements.js";
import { Surface } from "./surface.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("../rules/pieces.js").Piece} Piece */
/** @typedef {import("../rules/stack.js").Stack} Stack */
/** @typedef {import("../rules/pieces.js").Pose & {piece: Piece}} Placement */

/**
 * @typedef {object} Scene
 * @property {Stack} stack Give the same array for as long as it does not change.
 * @property {Piece | null} [piece]
 * @property {import("../rules/pieces.js").Pose | null} [pose] Without one, no piece is falling.
 * @property {boolean} [ghost]
 * @property {Piece | null} [hold]
 * @property {boolean} [holdUsed]
 * @property {readonly Piece[]} [next]
 * @property {readonly import("../rules/garbage.js").Batch[]} [incoming]
 * @property {boolean} [isOut] Dims the stack, and crosses the cells that blocked `piece`.
 * @property {boolean} [isFaint] Dims the stack, so that the piece and the advice stand out.
 * @property {Placement | null} [advice] A placement to point out, such as a hint.
 */

const DANGER_HEIGHT = 16;
const SLOT = { columns: 4, rows: 3 };

export class Board {
  /** @type {Scene} */
  #scene = { stack: EMPTY_STACK };
  #now = 0;
  /** @type {{stack: Stack, until: number} | null} */
  #clearing = null;
  #stillness = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Map<string | null, Element>} */
  #stats;
  #tiles;
  #effects;
  #surfaces;
  #well;
  #incoming;
  #callout;

  /**
   * @param {HTMLElement} root
   * @param {{patterns: boolean}} options Read at each drawing, so it may change in place.
   */
  constructor(root, options) {
    this.root = root;
    this.#tiles = new Tiles(root, options);
    this.#effects = new Effects(this.#tiles);
    this.#well = part(root, "well");
    this.#incoming = part(root, "incoming");
    this.#callout = part(root, "callout");
    const stats = [...root.querySelectorAll("[data-stat]")];
    this.#stats = new Map(stats.map((stat) => [stat.getAttribute("data-stat"), stat]));
    /** @type {(name: string, columns: number, rows: number) => Surface} */
    const surface = (name, columns, rows) =>
      new Surface(part(root, name), columns, rows, () => this.draw(this.#scene, this.#now));
    this.#surfaces = {
      stack: surface("stack", WIDTH, HEIGHT),
      piece: surface("piece", WIDTH, HEIGHT),
      meter: surface("meter", 1, HEIGHT),
      hold: surface("hold", SLOT.columns, SLOT.rows),
      next: surface("next", SLOT.columns, SLOT.rows * PREVIEW_SHOWN),
    };
  }

  /**
   * @param {Scene} scene
   * @param {number} now Milliseconds on any clock, as long as `showLock` gets the same one.
   */
  draw(scene, now) {
    this.#scene = scene;
    this.#now = now;
    if (this.#clearing && now >= this.#clearing.until) this.#clearing = null;
    const { hold, holdUsed, next = [], incoming = [], isOut = false } = scene;
    this.#drawStack(this.#clearing?.stack ?? scene.stack, isOut || Boolean(scene.isFaint));
    this.#drawPiece(scene, now);
    this.#drawMeter(incoming);
    this.#drawSlots(this.#surfaces.hold, hold ? [hold] : [], holdUsed ? 0.35 : 1);
    this.#drawSlots(this.#surfaces.next, next.slice(0, PREVIEW_SHOWN), 1);
    const inDanger = height(scene.stack) + totalLines(incoming) >= DANGER_HEIGHT;
    this.root.classList.toggle("in-danger", inDanger);
  }

  /**
   * @param {import("./effects.js").ShownLock} lock
   * @param {number} now
   * @param {number} [lingerMs] For a game that waits on a clear: how long the rows take to shrink.
   */
  showLock(lock, now, lingerMs = 0) {
    if (this.#stillness.matches) return;
    const { filled, cleared, hardRows, risen } = lock;
    if (lingerMs && cleared.length) {
      const stack = filled.map((row, y) => (cleared.includes(y) ? EMPTY.repeat(WIDTH) : row));
      this.#clearing = { stack, until: now + lingerMs };
      this.#effects.shrink(lock, now, lingerMs);
    }
    this.#effects.lock(lock, now);
    const push = risen?.length ? -0.9 : (hardRows ? 0.45 : 0) + 0.2 * cleared.length;
    if (push) {
      const frames = { transform: ["none", `translateY(${push}%)`, "none"], offset: [0, 0.2] };
      this.#well.animate(frames, { duration: 170, easing: "ease-out" });
    }
  }

  /**
   * Show a few words for a moment, such as the name of a clear.
   * @param {string} text
   */
  callOut(text) {
    this.#callout.textContent = text;
    this.#callout.animate({ opacity: [1, 1, 0], offset: [0, 0.75] }, 1300);
  }

  /** @param {Record<string, string | number>} values For the board's `data-stat` elements. */
  setStats(values) {
    for (const name in values) {
      const stat = this.#stats.get(name);
      if (stat) setText(stat, values[name]);
    }
  }

  /**
   * @param {Stack} stack
   * @param {boolean} isDim
   */
  #drawStack(stack, isDim) {
    const surface = this.#surfaces.stack;
    if (!surface.begin(stack, isDim, this.#tiles.patterns)) return;
    const line = surface.snap(0.035);
    surface.ink(this.#tiles.colour("--line"), 0.55);
    for (let x = 1; x < WIDTH; x++) surface.fill(x - line, 0, line, HEIGHT);
    for (let y = 1; y < HEIGHT; y++) surface.fill(0, y - line, WIDTH, line);
    this.#tiles.paintRows(surface, stack, isDim ? 0.4 : 1);
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  #drawPiece({ stack, piece, pose, ghost, isOut, advice }, now) {
    const surface = this.#surfaces.piece;
    const tiles = this.#tiles;
    const moment = this.#effects.prune(now) && now;
    const place = pose && `${pose.x} ${pose.y} ${pose.r}`;
    if (!surface.begin(stack, piece, place, ghost, isOut, advice, moment, tiles.patterns)) return;
    this.#effects.paint(surface, now);
    if (piece && isOut) {
      tiles.paintBlocked(surface, stack, piece);
    } else if (piece && pose) {
      if (ghost) {
        tiles.outline(surface, tiles.colour(piece), cells(piece, landing(stack, piece, pose)));
      }
      tiles.paint(surface, piece, cells(piece, pose));
    }
    if (advice) tiles.paintAdvice(surface, advice.piece, cells(advice.piece, advice));
  }

  /** @param {NonNullable<Scene["incoming"]>} incoming */
  #drawMeter(incoming) {
    const surface = this.#surfaces.meter;
    const total = totalLines(incoming);
    if (!surface.begin(incoming.map((batch) => batch.lines).join(), this.#tiles.patterns)) return;
    setText(this.#incoming, total);
    setShown(this.#incoming, total > 0);
    this.#incoming.style.setProperty("--lines", String(Math.min(total, HEIGHT - 1)));
    const gap = surface.snap(0.1);
    let top = HEIGHT;
    surface.ink(this.#tiles.colour("--attack"));
    for (const { lines } of incoming) {
      top -= lines;
      surface.fill(0, top + gap, 1, lines - gap);
    }
    if (!this.#tiles.patterns) return;
    surface.ink("#fff", 0.85);
    for (let y = top + 0.25; y < HEIGHT; y += 0.5) surface.fill(0, y, 1, gap);
  }

  /**
   * @param {Surface} surface
   * @param {readonly Piece[]} pieces
   * @param {number} alpha
   */
  #drawSlots(surface, pieces, alpha) {
    if (!surface.begin(pieces.join(""), alpha, this.#tiles.patterns)) return;
    for (const [slot, piece] of pieces.entries()) {
      const shape = SHAPES[piece][0];
      /** @type {(axis: number) => number} */
      const middle = (axis) => {
        const along = shape.map((cell) => cell[axis]);
        return (Math.min(...along) + Math.max(...along) + 1) / 2;
      };
      const x = SLOT.columns / 2 - middle(0);
      const y = SLOT.rows * (slot + 0.5) - middle(1);
      this.#tiles.paint(surface, piece, cells(piece, { x, y, r: 0 }), alpha);
    }
  }
}
