/** The match as the server has confirmed it. docs/protocol.md describes these messages. */

import { isPlaying, receive } from "../rules/player.js";
import { ABANDON_MS, level, rowMs } from "../rules/timing.js";
import { fallenPose } from "./falling.js";

/** @typedef {import("../rules/pieces.js").Piece} Piece */
/** @typedef {import("../rules/pieces.js").Pose} Pose */
/** @typedef {import("../rules/player.js").Player} Player */

/**
 * @typedef {object} End
 * @property {number | null} winner
 * @property {string} reason
 * @property {string | null} [cause] What ended the game, if play did not.
 * @property {number} t
 * @property {string} seed
 * @property {({before: number, after: number, provisional: boolean} | null)[] | null} ratings
 */

/**
 * @typedef {object} Match
 * @property {"state"} type
 * @property {number} now
 * @property {number | null} you
 * @property {boolean[]} ready
 * @property {number} ready_by
 * @property {number | null} starts_at
 * @property {number} active_at
 * @property {Player[]} players
 * @property {readonly Piece[]} next
 * @property {boolean[]} connected
 * @property {End | null} end
 * @property {boolean} [isStalled] From a `stall` until the next `state`.
 */

/**
 * A hold has only `t`, `seat` and `type`; a drop has no `keys` and no `seen`.
 * @typedef {Pose & {t: number, seat: number, type: string, piece: Piece, keys?: number, seen?: number}} GameEvent
 */

/**
 * @typedef {object} EventMessage
 * @property {"event"} type
 * @property {GameEvent} event
 * @property {Player} player
 * @property {import("../rules/garbage.js").Batch | null} batch
 * @property {Piece[] | null} next
 */

/** @typedef {Pose & {type: "pose", seat: number, n: number, piece: Piece, t: number}} PoseMessage */
/** @typedef {{type: "presence", connected: boolean[]}} PresenceMessage */
/** @typedef {{type: "error", code: string, about: string, n: number, state: Match}} ErrorMessage */
/** @typedef {Match | EventMessage | PoseMessage | PresenceMessage | ErrorMessage | {type: "stall"}} Message */

/**
 * @param {Match} match
 * @param {Message} message
 * @returns {Match}
 */
export function applyMessage(match, message) {
  switch (message.type) {
    case "state":
      return message;
    case "error":
      return { ...message.state, isStalled: match.isStalled };
    case "stall":
      return { ...match, isStalled: true };
    case "event":
      return applyEvent(match, message);
    case "pose":
      return applyPose(match, message);
    case "presence":
      return { ...match, connected: message.connected };
    default:
      return match;
  }
}

/**
 * @param {Match} match
 * @param {EventMessage} message
 */
function applyEvent(match, { event, player, batch, next }) {
  const players = match.players.map((before, seat) => {
    if (seat === event.seat) return player;
    return batch ? receive(before, batch) : before;
  });
  const active_at = event.keys ? event.t : match.active_at;
  return { ...match, players, active_at, next: next ?? match.next };
}

/**
 * @param {Match} match
 * @param {PoseMessage} message
 */
function applyPose(match, { seat, n, piece, x, y, r, t }) {
  const player = match.players[seat];
  if (player.pieces !== n || player.piece !== piece) return match;
  return { ...match, players: match.players.with(seat, { ...player, pose: { x, y, r, t } }) };
}

/**
 * Where a player's piece is at game time `t`, going by their last told pose and gravity.
 * @param {Player} player
 * @param {number} t
 */
export function poseAt(player, t) {
  const { stack, piece, pose, appeared_at, pieces } = player;
  if (!piece || !isPlaying(player)) return null;
  const appearance = { stack, piece, pose: pose ?? undefined, rowMs: rowMs(level(pieces)) };
  return fallenPose(appearance, t - (pose?.t ?? appeared_at));
}

/**
 * The game time at which the game counts as abandoned, if it still can.
 * @param {Match} match
 */
export function abandonedAt(match) {
  return match.players.every(isPlaying) ? match.active_at + ABANDON_MS : Infinity;
}

/**
 * Pieces a second, lines sent a minute, and keys a piece.
 * @param {Player} player
 * @param {number} t
 */
export function pace({ pieces, sent, keys }, t) {
  const seconds = Math.max(t / 1000, 1);
  return { pps: pieces / seconds, apm: (60 * sent) / seconds, kpp: pieces && keys / pieces };
}
