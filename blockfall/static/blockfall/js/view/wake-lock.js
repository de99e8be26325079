/** Keeps the screen on while somebody looks at it without touching it. Needs HTTPS or localhost. */

/** @type {Set<unknown>} */
const reasons = new Set();
/** @type {WakeLockSentinel | null} */
let lock = null;
let isBusy = false;

const isWanted = () => reasons.size > 0 && !document.hidden;

/**
 * The screen stays on while any reason holds. Cheap enough to call in every frame.
 * @param {unknown} reason Any value that no other caller on the page uses.
 * @param {boolean} holds
 */
export function keepAwake(reason, holds) {
  if (reasons.has(reason) === holds) return;
  if (holds) reasons.add(reason);
  else reasons.delete(reason);
  update();
}

async function update() {
  const wanted = isWanted();
  const isHeld = lock !== null && !lock.released;
  if (isBusy || wanted === isHeld || !navigator.wakeLock) return;
  isBusy = true;
  try {
    if (wanted) lock = await navigator.wakeLock.request("screen");
    else await lock?.release();
  } catch {
    // Refused, as on a low battery. The next press asks again.
  }
  isBusy = false;
  if (wanted !== isWanted()) update();
}

// A hidden tab loses its lock, and Safari may grant the first only after a press.
for (const type of ["visibilitychange", "pointerup", "keydown"]) {
  document.addEventListener(type, update, true);
}
