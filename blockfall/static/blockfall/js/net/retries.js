/** When a lost socket is tried again. After a restart, players must get in before idle tabs. */

/**
 * @typedef {object} Retries
 * @property {number[]} ms The wait after each failure in a row. The last one repeats.
 * @property {number} spread Up to this share of it is added, so that pages do not come together.
 */

/** @satisfies {Record<string, Retries>} */
export const RETRIES = {
  /** A seat, which has 7 s to be back. */
  urgent: { ms: [0, 250, 500], spread: 0.25 },
  /** Somebody is waiting for an answer. */
  prompt: { ms: [0, 250, 500, 1000, 2000, 3000], spread: 0.25 },
  /** A page that only listens: 1 to 5 s at first, and 3 to 15 s in the end. */
  idle: { ms: [1000, 2000, 3000], spread: 4 },
};

/**
 * @param {Retries} retries
 * @param {number} failures
 */
export function waitAfter({ ms, spread }, failures) {
  return ms[Math.min(failures, ms.length - 1)] * (1 + Math.random() * spread);
}

/**
 * Asks over HTTP whether a socket's server is there. Firefox holds a new socket back after each
 * one that failed, half as long again every time and up to 60 s, but does not count requests.
 * @param {string} path The socket's own, which a proxy sends to the same process.
 * @returns {(signal: AbortSignal) => Promise<boolean>}
 */
export function probeAt(path) {
  return (signal) =>
    fetch(path, { cache: "no-store", credentials: "omit", redirect: "manual", signal }).then(
      ({ status }) => status < 500,
      () => false,
    );
}
