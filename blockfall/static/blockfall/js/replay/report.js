/** Shows what checking a record found, in blockfall/replay/report.html. */

import { PIECES } from "../rules/pieces.js";
import { Seed } from "../rules/seed.js";
import { clockTime } from "../view/clock-time.js";
import { part, readWords, setShown, setText } from "../view/elements.js";
import { isLock } from "./timeline.js";
import { resultInWords } from "./wording.js";

const LONGEST_QUOTE = 300;

/**
 * @param {HTMLElement} root
 * @param {import("../record/verifying.js").Verdict} verdict
 */
export function showReport(root, verdict) {
  const words = readWords(root);
  const headline = part(root, "verdict");
  headline.className = `message ${verdict.valid ? "success" : "error"}`;
  setText(headline, verdict.valid ? words("valid") : faultInWords(words, verdict));
  const quote = verdict.valid ? "" : evidence(verdict);
  setText(part(root, "evidence"), quote);
  setShown(part(root, "evidence"), quote !== "");
  setShown(part(root, "findings"), verdict.valid);
  if (verdict.valid) showFindings(root, words, verdict);
}

/**
 * @param {import("../view/elements.js").Words} words
 * @param {import("../record/verifying.js").Invalid} verdict
 */
function faultInWords(words, { code, key, event, record }) {
  const cause = words(code, { key });
  if (!record) return cause;
  return event === null ? words("invalid", { cause }) : words("bad-event", { event, cause });
}

/**
 * The part of the record that the fault is in.
 * @param {import("../record/verifying.js").Invalid} verdict
 */
function evidence({ code, event, record }) {
  if (!record) return "";
  if (code === "wrong_commitment") {
    return `commitment    ${record.commitment}\nSHA-256(seed) ${new Seed(record.seed).commitment}`;
  }
  const faulty = event === null ? record.result : record.rawEvents[event];
  // One level only: a file can nest deeper than `stringify` can follow.
  const json = JSON.stringify(faulty, (key, value) =>
    key && value instanceof Object ? "…" : value,
  );
  return json.slice(0, LONGEST_QUOTE);
}

/**
 * @param {HTMLElement} root
 * @param {import("../view/elements.js").Words} words
 * @param {import("../record/verifying.js").Valid} verdict
 */
function showFindings(root, words, { record, events, games }) {
  const { seed, drawn, players } = games[events.length];
  const batches = Math.max(...players.map((player) => player.received));
  const holes = Array.from({ length: batches }, (_, n) => seed.hole(n) + 1);
  const drops = events.filter((event) => event.type === "drop").length;
  const holds = events.filter((event) => event.type === "hold").length;
  const placements = events.filter(isLock).length - drops;
  const found = {
    commitment: seed.commitment,
    holes: holes.join(" ") || words("no-holes"),
    events: words("events", { placements, holds, drops }),
    result: `${resultInWords(words, record)} (${clockTime(record.result.t, 3)})`,
  };
  for (const [name, text] of Object.entries(found)) setText(part(root, `found-${name}`), text);
  const bags = Math.ceil(Math.max(...drawn) / PIECES.length);
  const sequence = Array.from({ length: bags }, (_, number) => bagInLetters(seed.bag(number)));
  part(root, "found-pieces").replaceChildren(...sequence);
}

/** @param {readonly string[]} bag */
function bagInLetters(bag) {
  const group = document.createElement("span");
  for (const piece of bag) {
    const letter = group.appendChild(document.createElement("span"));
    letter.dataset.letter = letter.textContent = piece;
  }
  return group;
}
