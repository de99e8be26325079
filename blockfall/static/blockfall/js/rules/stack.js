/** A player's stack: what fits in it, and how rows vanish and rise. */

import { cells, SHAPES } from "./pieces.js";

/** @typedef {import("./pieces.js").Piece} Piece */
/** @typedef {import("./pieces.js").Pose} Pose */
/** @typedef {readonly string[]} Stack Twenty rows of ten letters, top row first. */

export const WIDTH = 10;
export const HEIGHT = 20;
export const EMPTY = ".";
export const GARBAGE = "G";

const EMPTY_ROW = EMPTY.repeat(WIDTH);
const CRC_POLYNOMIAL = 0xedb88320;

/**
 * Build a stack from its lowest rows, top first; the rows above them are empty.
 * @param {readonly string[]} rows
 * @returns {Stack}
 */
export function fromRows(rows) {
  return [...Array(HEIGHT - rows.length).fill(EMPTY_ROW), ...rows];
}

export const EMPTY_STACK = Object.freeze(fromRows([]));

/**
 * CRC-32 of the 200 letters, top row first.
 * @param {Stack} stack
 */
export function checksum(stack) {
  let crc = ~0;
  for (const letter of stack.join("")) {
    crc ^= letter.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  }
  return ~crc >>> 0;
}

/**
 * How many rows there are from the floor to the highest filled cell.
 * @param {Stack} stack
 */
export function height(stack) {
  const top = stack.findIndex((row) => row !== EMPTY_ROW);
  return top < 0 ? 0 : HEIGHT - top;
}

/**
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 */
export function fits(stack, piece, { x, y, r }) {
  const shape = SHAPES[piece][r];
  // A box above the stack could hold a piece that fits, but no move leads there.
  if (!shape || y < 0) return false;
  return shape.every((cell) => stack[y + cell[1]]?.[x + cell[0]] === EMPTY);
}

/**
 * Where a piece that fits at `pose` comes to rest when it falls straight down.
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 * @returns {Pose}
 */
export function landing(stack, piece, { x, y, r }) {
  let lowest = y;
  while (fits(stack, piece, { x, y: lowest + 1, r })) lowest++;
  return { x, y: lowest, r };
}

/**
 * The stack with the piece's cells filled, before any row vanishes.
 * @param {Stack} stack
 * @param {Piece} piece
 * @param {Pose} pose
 * @returns {Stack}
 */
export function fill(stack, piece, pose) {
  const rows = [...stack];
  for (const [x, y] of cells(piece, pose)) {
    rows[y] = rows[y].slice(0, x) + piece + rows[y].slice(x + 1);
  }
  return rows;
}

/**
 * Let full rows vanish. Gives the stack and the `y` that each of those rows had.
 * @param {Stack} stack
 * @returns {{stack: Stack, cleared: number[]}}
 */
export function clear(stack) {
  return {
    stack: fromRows(stack.filter((row) => row.includes(EMPTY))),
    cleared: stack.flatMap((row, y) => (row.includes(EMPTY) ? [] : [y])),
  };
}

/**
 * Push garbage in from below. Gives the stack and whether a cell went off the top.
 * @param {Stack} stack
 * @param {number} lines
 * @param {number} hole
 * @returns {{stack: Stack, spilt: boolean}}
 */
export function rise(stack, lines, hole) {
  const garbage = GARBAGE.repeat(hole) + EMPTY + GARBAGE.repeat(WIDTH - 1 - hole);
  return {
    stack: [...stack.slice(lines), ...Array(lines).fill(garbage)],
    spilt: height(stack) + lines > HEIGHT,
  };
}
