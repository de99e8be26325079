/** Checks a record against the rules, from its seed and its events alone. */

import { IllegalError } from "../rules/errors.js";
import { apply, conclude, newGame } from "../rules/game.js";
import { Seed } from "../rules/seed.js";
import { readFile } from "./files.js";
import { MalformedError } from "./problems.js";
import { readEvent, readRecord } from "./reading.js";

/** @typedef {import("../rules/game.js").Game} Game */
/** @typedef {import("./reading.js").GameRecord} GameRecord */

/**
 * @typedef {object} Valid
 * @property {true} valid
 * @property {GameRecord} record
 * @property {import("../rules/events.js").GameEvent[]} events
 * @property {Game[]} games The game at the start and after each event.
 */

/**
 * @typedef {object} Invalid
 * @property {false} valid
 * @property {import("./problems.js").Problem | import("../rules/errors.js").Fault} code
 * @property {string} key The JSON key that is missing or wrong, if that is the fault.
 * @property {number | null} event The place of the first illegal event, if the fault is in one.
 * @property {GameRecord | null} record If it could be read.
 */

/** @typedef {Valid | Invalid} Verdict */

/**
 * @param {Uint8Array} content
 * @returns {Verdict}
 */
export function verifyFile(content) {
  try {
    return verify(readFile(content));
  } catch (error) {
    return invalid(error);
  }
}

/**
 * The verdict on a record that has been parsed from JSON.
 * @param {unknown} document
 * @returns {Verdict}
 */
export function verify(document) {
  let record = null;
  try {
    record = readRecord(document);
    const seed = new Seed(record.seed);
    if (seed.commitment !== record.commitment) throw new MalformedError("wrong_commitment");
    return (record.startedAt === null ? verifyCalledOff : verifyPlayed)(record, newGame(seed));
  } catch (error) {
    return invalid(error, record);
  }
}

/**
 * @param {unknown} error
 * @param {GameRecord | null} [record]
 * @param {number | null} [event]
 * @returns {Invalid}
 */
export function invalid(error, record = null, event = null) {
  const verdict = { valid: /** @type {const} */ (false), record, event };
  if (error instanceof MalformedError) return { ...verdict, code: error.problem, key: error.key };
  if (error instanceof IllegalError) return { ...verdict, code: error.fault, key: "" };
  throw error;
}

/** @type {(record: GameRecord, start: Game) => Verdict} */
function verifyPlayed(record, start) {
  const events = [];
  const games = [start];
  for (const [index, raw] of record.rawEvents.entries()) {
    try {
      events.push(readEvent(raw));
      games.push(apply(games[index], events[index]));
    } catch (error) {
      return invalid(error, record, index);
    }
  }
  conclude(games[events.length], record.result);
  return { valid: true, record, events, games };
}

/** @type {(record: GameRecord, start: Game) => Verdict} */
function verifyCalledOff(record, start) {
  const { winner, reason, t } = record.result;
  const lawful = winner === null ? ["abandoned", "void"] : ["forfeit", "resignation"];
  if (t !== 0 || !lawful.includes(reason)) throw new MalformedError("never_started");
  if (record.rawEvents.length) return invalid(new MalformedError("never_started"), record, 0);
  return { valid: true, record, events: [], games: [start] };
}
