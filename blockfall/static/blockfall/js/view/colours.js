/** Tells canvases when the style sheet's colours may have changed under them. */

/** The event is sent to each canvas. Nothing here holds on to one that has left the page. */
export const RECOLOURED = "blockfall:recoloured";

function tellCanvases() {
  for (const canvas of document.querySelectorAll(".blockfall canvas")) {
    canvas.dispatchEvent(new Event(RECOLOURED));
  }
}

matchMedia("(prefers-color-scheme: light)").addEventListener("change", tellCanvases);
// A host's own switch, such as Bootstrap's data-bs-theme.
const switches = new MutationObserver(tellCanvases);
for (const element of [document.documentElement, document.body]) {
  switches.observe(element, { attributes: true });
}
