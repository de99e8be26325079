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

/** @param {KeyboardEvent | MouseEvent} event */
export function isShortcut(event) {
  return event.ctrlKey || event.altKey || event.metaKey;
}

/**
 * Whether the key is for a field, an input method or a dialog, and so for no game or shortcut.
 * @param {KeyboardEvent} event
 * @param {string} [inputs] A selector for the inputs that count.
 */
export function isTyping(event, inputs = "input") {
  const element = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || element.isContentEditable) return true;
  return Boolean(element.closest?.(`${inputs}, select, textarea, dialog`));
}

/**
 * @param {EventTarget} target
 * @param {{keys: import("./settings.js").KeyBindings}} settings
 * @param {import("./presses.js").Presses} presses
 */
export function listenToKeyboard(target, settings, presses) {
  let hasJustTabbed = false;
  let wasFocusClicked = false;
  let hasPlayedSinceFocus = false;

  /**
   * A control keeps the focus long after it was clicked. So Enter as a move works it only straight
   * after Tab, and a stray Enter does not work a clicked one once play has gone on.
   * @param {KeyboardEvent} event
   * @param {string | undefined} action
   */
  const mayWorkControl = ({ repeat }, action) =>
    !repeat && (hasJustTabbed || (!action && !(wasFocusClicked && hasPlayedSinceFocus)));

  target.addEventListener("keydown", (anyEvent) => {
    const event = /** @type {KeyboardEvent} */ (anyEvent);
    // macOS reports no release for keys that go up while Command is down.
    if (event.metaKey) presses.releaseAll(event.timeStamp);
    const { code = "" } = event; // Autofill sends events without one.
    const action = actionOf(settings.keys, code);
    const element = /** @type {Element} */ (event.target);
    const isOnControl = code.endsWith("Enter") && element.closest?.("a, button, summary");
    const isForControl = isOnControl && mayWorkControl(event, action);
    hasJustTabbed = code === "Tab";
    if (hasJustTabbed) wasFocusClicked = false;
    // A key that is still down when play ends must not go on to work the page.
    if (event.repeat && presses.isDown(code)) event.preventDefault();
    if (!presses.isActive || isShortcut(event) || isTyping(event) || isForControl) return;
    if (action || isOnControl || code === "Space") event.preventDefault();
    if (!action || event.repeat) return;
    hasPlayedSinceFocus = true;
    presses.down(code, action, event.timeStamp);
  });
  target.addEventListener("pointerdown", () => {
    hasJustTabbed = false;
    wasFocusClicked = true;
  });
  target.addEventListener("focusin", () => {
    hasPlayedSinceFocus = false;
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
