/** On-screen buttons. Several fingers work at once, and a thumb may slide between the moves. */

import { isShortcut } from "./keyboard.js";

const SLIDES = ["left", "right", "softDrop"];

/**
 * @param {HTMLElement} pad Holds a `[data-action]` element for each button.
 * @param {import("./presses.js").Presses} presses
 * @returns {() => void} Forgets every finger, for when their releases may never come.
 */
export function listenToTouch(pad, presses) {
  /** @type {Map<number, HTMLElement>} */
  const fingers = new Map();

  /** @param {PointerEvent} event */
  function buttonUnder({ clientX, clientY }) {
    const button = document.elementFromPoint(clientX, clientY)?.closest("[data-action]");
    return button instanceof HTMLElement && pad.contains(button) ? button : null;
  }

  /**
   * @param {PointerEvent} event
   * @param {HTMLElement | null} button
   */
  function moveFinger({ pointerId, timeStamp }, button) {
    const left = fingers.get(pointerId);
    if (button) {
      fingers.set(pointerId, button);
      button.classList.add("pressed");
      presses.down(`finger ${pointerId}`, button.dataset.action ?? "", timeStamp);
    } else {
      fingers.delete(pointerId);
      presses.up(`finger ${pointerId}`, timeStamp);
    }
    left?.classList.toggle("pressed", [...fingers.values()].includes(left));
  }

  /** @param {HTMLElement | null | undefined} button */
  const slides = (button) => SLIDES.includes(button?.dataset.action ?? "");

  pad.addEventListener("pointerdown", (event) => {
    if (!event.button && !isShortcut(event)) moveFinger(event, buttonUnder(event));
  });
  pad.addEventListener("pointermove", (event) => {
    const from = fingers.get(event.pointerId);
    const to = slides(from) ? buttonUnder(event) : null;
    if (slides(to) && to !== from) moveFinger(event, to);
  });
  window.addEventListener("pointerup", (event) => moveFinger(event, null));
  window.addEventListener("pointercancel", (event) => moveFinger(event, null));
  // Safari zooms on a double tap and magnifies on a long one, whatever `touch-action` says.
  pad.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  pad.addEventListener("contextmenu", (event) => event.preventDefault());
  // A touch screen that is not the main pointer, as on a laptop, shows the pad once it is used.
  window.addEventListener("pointerdown", ({ pointerType }) => {
    if (pointerType === "touch") pad.classList.add("touched");
  });
  return () => {
    for (const button of fingers.values()) button.classList.remove("pressed");
    fingers.clear();
  };
}
