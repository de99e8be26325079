/** Every way to play, connected at once. */

import { watchGamepads } from "./gamepad.js";
import { listenToKeyboard } from "./keyboard.js";
import { Presses } from "./presses.js";
import { actionOf } from "./settings.js";
import { listenToTouch } from "./touch.js";

/**
 * @param {object} options
 * @param {Pick<import("./settings.js").Settings, "keys" | "buttons">} options.settings
 * @param {import("./presses.js").Sink} options.sink
 * @param {() => boolean} options.isActive While false, inputs keep their usual meaning.
 * @param {HTMLElement | null} options.pad The element of blockfall/game/pad.html.
 */
export function connectDevices({ settings, sink, isActive, pad }) {
  const presses = new Presses(sink, isActive);
  listenToKeyboard(window, settings, presses);
  const liftFingers = pad && listenToTouch(pad, presses);
  watchGamepads(
    (button, isDown, t) => {
      const action = actionOf(settings.buttons, button);
      if (!isDown) presses.up(`button ${button}`, t);
      else if (action) presses.down(`button ${button}`, action, t);
    },
    (button) => actionOf(settings.buttons, button) === "hardDrop",
  );
  // After any of these, a key's release goes to another window or to a menu.
  for (const type of ["blur", "visibilitychange", "contextmenu"]) {
    window.addEventListener(type, (event) => {
      if (event.defaultPrevented) return; // No menu opens.
      presses.releaseAll(event.timeStamp);
      liftFingers?.();
    });
  }
}
