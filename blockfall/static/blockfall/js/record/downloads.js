/** Opens a member's games download: records one after another, each with the extra key `game`. */

import { decode, MAX_BYTES, parse } from "./files.js";
import { MalformedError } from "./problems.js";
import { invalid, verify } from "./verifying.js";

export const MAX_DOWNLOAD_BYTES = 256 * 1024 * 1024;

// Inside JSON, only "[", "," or ":" can come before a "{". So this finds where the next game
// begins even if an editor has indented the games, or the one before is damaged.
const BETWEEN_GAMES = /(?<=[^[,: \t\r\n\ufeff])[ \t]*[\r\n][ \t\r\n\ufeff]*(?=\{)/;

/**
 * Whether a file that begins so has several games. A download of one game is a record.
 * @param {Uint8Array} content
 */
export function isDownload(content) {
  const games = gamesIn(content.subarray(0, MAX_BYTES)).slice(0, 2);
  // The second game tells if the first is damaged. Text before one game is no such damage.
  return games.length > 1 && games[0].includes("{") && games.some(isFromDownload);
}

/** @param {string} text */
function isFromDownload(text) {
  try {
    const game = Object(parse(text));
    return "format" in game && "game" in game;
  } catch {
    return false;
  }
}

/**
 * The text of each game.
 * @param {Uint8Array} content
 */
export function gamesIn(content) {
  return decode(content).split(BETWEEN_GAMES);
}

/**
 * @param {string} text One of `gamesIn`.
 * @returns {import("./verifying.js").Verdict}
 */
export function verifyGame(text) {
  try {
    if (text.length > MAX_BYTES) throw new MalformedError("too_large");
    return verify(parse(text));
  } catch (error) {
    return invalid(error);
  }
}
