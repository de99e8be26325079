/** Keys are bound by their place on the keyboard, so neither layout nor Caps Lock moves them. */

import { actionOf } from "./settings.js";

const RESERVED = /^(Tab|Escape|Control|Alt|Meta|OS|CapsLock|Unidentified|$)/;

/**
 * Whether a key can be given to an action. The rest belong to the browser, or report no release.
 * @param {string} code
 */
export function isBindable(code) {
  return !RESERVED.test(code);
}

/** @param {KeyboardEvent} event */
export function isShortcut(event) {
  return event.ctrlKey || event.altKey || event.metaKey;
}

/**
 * @param {EventTarget} target
 * @param {{keys: import("./settings.js").KeyBindings}} settings
 * @param {import("./presses.js").Presses} presses
 */
export function listenToKeyboard(target, settings, presses) {
  target.addEventListener("keydown", (anyEvent) => {
    const event = /** @type {KeyboardEvent} */ (anyEvent);
    // macOS reports no release for keys that go up while Command is down.
    if (event.metaKey) presses.releaseAll(event.timeStamp);
    if (!presses.isActive || isShortcut(event) || belongsToPage(event)) return;
    const action = actionOf(settings.keys, event.code);
    if (action || event.code === "Space") event.preventDefault();
    if (action && !event.repeat) presses.down(event.code, action, event.timeStamp);
  });
  target.addEventListener("keyup", (anyEvent) => {
    const event = /** @type {KeyboardEvent} */ (anyEvent);
    // Firefox presses a focused button when Space goes up.
    if (presses.up(event.code, event.timeStamp)) event.preventDefault();
    // With both Shift keys down, Windows reports one release only.
    if (event.key === "Shift" && !event.shiftKey) {
      for (const code of ["ShiftLeft", "ShiftRight"]) presses.up(code, event.timeStamp);
    }
  });
}

/**
 * Typing stays typing, and Enter always works the focused control.
 * @param {KeyboardEvent} event
 */
function belongsToPage({ code, target }) {
  const controls = code.endsWith("Enter") ? "a, button, summary, " : "";
  const element = /** @type {Element} */ (target);
  return Boolean(element.closest?.(`${controls}input, select, textarea, dialog`));
}
