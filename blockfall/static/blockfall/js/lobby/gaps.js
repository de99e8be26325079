/** An offer that has ended keeps its place for a moment, so that the next does not slide into it. */

const STAYS_MS = 1500;
const LONGEST_HOVERED_MS = 9000;

/**
 * Empties a card or a row, and removes it later.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function leaveGap(element, text) {
  const hadFocus = element.contains(document.activeElement);
  element.style.height = `${element.getBoundingClientRect().height}px`;
  element.classList.add("gap");
  element.replaceChildren(text);
  element.tabIndex = -1;
  if (hadFocus) element.focus({ preventScroll: true });
  let waited = 0;
  const timer = setInterval(() => {
    waited += STAYS_MS;
    // On a touch screen, `:hover` sticks to whatever was tapped last.
    const isAimedAt = matchMedia("(hover)").matches && element.parentElement?.matches(":hover");
    if (isAimedAt && waited < LONGEST_HOVERED_MS) return;
    clearInterval(timer);
    element.remove();
  }, STAYS_MS);
}
