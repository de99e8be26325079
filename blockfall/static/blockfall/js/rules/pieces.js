/** The seven pieces and the cells that they cover. */

/** @typedef {"I" | "O" | "T" | "S" | "Z" | "J" | "L"} Piece */
/** @typedef {readonly [number, number]} Cell */
/**
 * The top left corner of a piece's box, and its number of clockwise quarter turns.
 * @typedef {{readonly x: number, readonly y: number, readonly r: number}} Pose
 */

/** @type {readonly Piece[]} */
export const PIECES = ["I", "O", "T", "S", "Z", "J", "L"];
export const TURNS = [0, 1, 2, 3];

/**
 * @param {...string} drawing
 * @returns {Cell[][]}
 */
function everyTurn(...drawing) {
  const side = drawing.length;
  /** @type {Cell[][]} */
  const shapes = [[]];
  for (let row = 0; row < side; row++) {
    for (let col = 0; col < side; col++) {
      if (drawing[row][col] === "#") shapes[0].push([col, row]);
    }
  }
  for (const r of TURNS.slice(1)) {
    shapes.push(shapes[r - 1].map(([col, row]) => [side - 1 - row, col]));
  }
  return shapes;
}

/**
 * `SHAPES[piece][r]` is the four `[col, row]` cells inside the piece's box.
 * @type {Readonly<Record<Piece, readonly (readonly Cell[])[]>>}
 */
export const SHAPES = {
  I: everyTurn("....", "####", "....", "...."),
  O: everyTurn("##", "##"),
  T: everyTurn(".#.", "###", "..."),
  S: everyTurn(".##", "##.", "..."),
  Z: everyTurn("##.", ".##", "..."),
  J: everyTurn("#..", "###", "..."),
  L: everyTurn("..#", "###", "..."),
};

/**
 * @param {Piece} piece
 * @param {Pose} pose
 * @returns {Cell[]}
 */
export function cells(piece, pose) {
  return SHAPES[piece][pose.r].map(([col, row]) => [pose.x + col, pose.y + row]);
}

/**
 * @param {Piece} piece
 * @returns {Pose}
 */
export function spawnPose(piece) {
  return { x: piece === "O" ? 4 : 3, y: 0, r: 0 };
}
