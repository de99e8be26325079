import { setShown } from "./elements.js";

/**
 * Shows each `data-when="a b"` in `root` only if the state is one of its words.
 * @param {ParentNode} root
 * @param {string} state
 */
export function showState(root, state) {
  for (const element of root.querySelectorAll("[data-when]")) {
    if (!(element instanceof HTMLElement)) continue;
    setShown(element, element.matches(`[data-when~="${CSS.escape(state)}"]`));
  }
}
