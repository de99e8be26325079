/** Fetches the running score once the game on this page has its result. */

const score = /** @type {HTMLElement} */ (document.querySelector("[data-score-url]"));

document.addEventListener("blockfall:ended", async () => {
  const response = await fetch(score.dataset.scoreUrl ?? "").catch(() => null);
  if (response?.ok) score.innerHTML = await response.text();
});
