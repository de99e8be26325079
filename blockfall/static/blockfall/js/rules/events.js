/** What a game's log is made of, in the shapes that a record has. */

/** @typedef {import("./pieces.js").Piece} Piece */
/** @typedef {import("./pieces.js").Pose} Pose */

/** @typedef {{t: number, seat: number}} Act */
/** @typedef {Act & Pose & {type: "place", piece: Piece, keys: number, seen: number}} Place */
/** @typedef {Act & Pose & {type: "drop", piece: Piece}} Drop The clock's lock, at the deadline. */
/** @typedef {Act & {type: "hold"}} Hold */
/** @typedef {Act & {type: "resign"}} Resign */
/** @typedef {Place | Drop | Hold | Resign} GameEvent */

/** @typedef {(typeof REASONS)[number]} Reason */
/** @typedef {{winner: number | null, reason: Reason, t: number}} Outcome */

export const SEATS = [0, 1];

export const REASONS = /** @type {const} */ ([
  "top_out",
  "both_top_out",
  "piece_limit",
  "resignation",
  "forfeit",
  "abandoned",
  "void",
]);

/** @param {number} seat */
export function other(seat) {
  return 1 - seat;
}
