/** Suggests names in a box, through the browser's own list. */

const PAUSE_MS = 150;

/**
 * @param {HTMLInputElement} input
 * @param {string} url
 */
export function suggestNames(input, url) {
  const list = Object.assign(document.createElement("datalist"), { id: "blockfall-names" });
  input.after(list);
  input.setAttribute("list", list.id);
  let timer = 0;

  async function refresh() {
    const name = input.value;
    const asked = fetch(`${url}?${new URLSearchParams({ name })}`);
    const answer = await asked.then((response) => response.json()).catch(() => null);
    if (!answer || name !== input.value) return;
    list.replaceChildren(...answer.names.map((/** @type {string} */ each) => new Option("", each)));
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });
}
