import { connectDevices } from "../../../blockfall/static/blockfall/js/input/devices.js";
import { defaultSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";

/** `target` stands for the element that has the focus. */
export function fire(type, { target, ...fields } = {}) {
  const event = Object.assign(new Event(type, { cancelable: true }), fields);
  if (target) Object.defineProperty(event, "target", { value: target });
  window.dispatchEvent(event);
  return event;
}

/** A fresh window with the devices connected. Gives what the game hears, as "+action -action". */
export function desk({
  isActive = () => true,
  pads = [],
  getGamepads = () => pads,
  keyboard,
  settings = defaultSettings(),
} = {}) {
  globalThis.window = new EventTarget();
  const navigator = { getGamepads, keyboard };
  Object.defineProperty(globalThis, "navigator", { value: navigator, configurable: true });
  const heard = [];
  const sink = {
    press: (action) => heard.push(`+${action}`),
    release: (action) => heard.push(`-${action}`),
  };
  connectDevices({ settings, sink, isActive, pad: null });
  return () => heard.splice(0).join(" ");
}
