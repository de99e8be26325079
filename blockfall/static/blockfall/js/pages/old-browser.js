/**
 * Tells a browser that cannot draw the stacks so, and keeps it out of games that it would lose.
 * Such a browser must be able to read this: it is no module, and has only the syntax of 2015.
 */
{
  // Nested type selectors, which `CSS.supports` cannot ask about.
  const nestsRules = () => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("a { b { order: 1 } }");
    const nested = /** @type {CSSStyleRule} */ (sheet.cssRules[0]).cssRules;
    return Boolean(nested) && nested.length === 1;
  };
  // The last of our features to come to Chrome (125), Firefox (121) and Safari (17.2), in turn.
  const isRecent =
    CSS.supports("width", "round(down, 3px, 2px)") &&
    CSS.supports("selector(:has(a))") &&
    "replaceSync" in CSSStyleSheet.prototype &&
    nestsRules();
  const warning = document.getElementById("old-browser");

  if (warning && !isRecent) {
    warning.hidden = false;
    /** @param {SubmitEvent} event */
    const refuse = (event) => {
      const form = /** @type {HTMLElement} */ (event.target);
      const request = Object.assign({}, form.dataset, (event.submitter || form).dataset).request;
      const leadsToGame = request && request !== "cancel" && request !== "decline";
      if (!leadsToGame && !("startsGame" in form.dataset)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      warning.focus();
    };
    window.addEventListener("submit", refuse, true);
  }
}
