/** Gamepads send no events, so they are read between frames too, for as long as one is there. */

const POLL_MS = 4;
const STICK_ON = 0.6;
const STICK_OFF = 0.4;

/** The left stick counts as the direction pad's left, right and down; up would drop by accident. */
const STICK = [
  { button: 14, axis: 0, sign: -1 },
  { button: 15, axis: 0, sign: 1 },
  { button: 13, axis: 1, sign: 1 },
];

const BUTTON_NAMES = "A B X Y LB RB LT RT Select Start LS RS ↑ ↓ ← →".split(" ");

/** @param {number} button */
export function buttonLabel(button) {
  return BUTTON_NAMES[button] ?? `#${button}`;
}

/**
 * The buttons that are down on any of the pads.
 * @param {readonly (Gamepad | null)[]} pads
 * @param {ReadonlySet<number>} before A stick that was pushed lets go later than it takes hold.
 */
export function buttonsDown(pads, before) {
  /** @type {Set<number>} */
  const down = new Set();
  for (const pad of pads) {
    if (!pad) continue;
    for (const [button, { pressed }] of pad.buttons.entries()) if (pressed) down.add(button);
    for (const { button, axis, sign } of STICK) {
      if (pad.axes[axis] * sign > (before.has(button) ? STICK_OFF : STICK_ON)) down.add(button);
    }
  }
  return down;
}

/** @param {(button: number, isDown: boolean, t: number) => void} changed */
export function watchGamepads(changed) {
  /** @type {Set<number>} */
  let before = new Set();
  let timer = 0;

  function poll() {
    const pads = navigator.getGamepads?.() ?? [];
    const down = buttonsDown(pads, before);
    const t = performance.now();
    for (const button of before) if (!down.has(button)) changed(button, false, t);
    for (const button of down) if (!before.has(button)) changed(button, true, t);
    before = down;
    clearTimeout(timer);
    if (pads.some(Boolean)) timer = setTimeout(poll, POLL_MS);
  }

  window.addEventListener("gamepadconnected", poll);
  poll();
}
