/** A form marked `data-request` is a request to the lobby. Its button may name another. */

/** @param {(request: import("./line.js").Request) => void} ask */
export function connectForms(ask) {
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const type = event.submitter?.dataset.request ?? form.dataset.request;
    if (!type) return;
    event.preventDefault();
    const { rated, offer, match, name, code } = Object.fromEntries(
      new FormData(form, event.submitter),
    );
    ask({
      type,
      rated: rated === "true",
      offer: offer && +offer,
      match: match && +match,
      name,
      code,
    });
  });
  // They start disabled, so that no press is lost while this script loads.
  for (const button of document.querySelectorAll("form[data-request] button")) {
    button.removeAttribute("disabled");
  }
}
