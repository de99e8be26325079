/** The secret from which a game's pieces and holes follow. */

import { PIECES } from "./pieces.js";
import { hmacSha256, sha256 } from "./sha256.js";
import { WIDTH } from "./stack.js";

/** @typedef {import("./pieces.js").Piece} Piece */

export const SEED_BYTES = 32;

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} text */
export function isHex32Bytes(text) {
  return /^[0-9a-f]{64}$/i.test(text);
}

export class Seed {
  #key;
  /** @type {Piece[]} */
  #sequence = [];

  /** @param {string} hexDigits */
  constructor(hexDigits) {
    if (!isHex32Bytes(hexDigits)) throw new RangeError(`A seed is ${SEED_BYTES} bytes.`);
    this.#key = Uint8Array.from(hexDigits.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  }

  reveal() {
    return toHex(this.#key);
  }

  get commitment() {
    return toHex(sha256(this.#key));
  }

  /** @param {string} label */
  draw(label) {
    const ascii = Uint8Array.from(label, (letter) => letter.charCodeAt(0));
    return new DataView(hmacSha256(this.#key, ascii).buffer).getBigUint64(0);
  }

  /** @param {number} number */
  bag(number) {
    const bag = [...PIECES];
    for (let i = bag.length - 1; i > 0; i--) {
      const j = Number(this.draw(`bag:${number}:${i}`) % BigInt(i + 1));
      [bag[i], bag[j]] = [bag[j], bag[i]];
    }
    return bag;
  }

  /**
   * `count` pieces of the sequence, from place `start`.
   * @param {number} start
   * @param {number} count
   */
  pieces(start, count) {
    while (this.#sequence.length < start + count) {
      this.#sequence.push(...this.bag(this.#sequence.length / PIECES.length));
    }
    return this.#sequence.slice(start, start + count);
  }

  /** @param {number} batch */
  hole(batch) {
    return Number(this.draw(`hole:${batch}`) % BigInt(WIDTH));
  }
}
