/** The page's language, which numbers and dates follow. */

function pageLanguage() {
  if (!globalThis.document) return "en";
  try {
    return Intl.getCanonicalLocales(document.documentElement.lang)[0];
  } catch {
    return undefined; // The browser's own: a host's page may name none, or name one wrongly.
  }
}

export const LANGUAGE = pageLanguage();
export const DECIMAL_MARK = (0.5).toLocaleString(LANGUAGE, { numberingSystem: "latn" })[1];

/**
 * @param {number} value
 * @param {number} [digits] after the mark; by default as many as it has
 */
export function decimal(value, digits) {
  return (digits === undefined ? String(value) : value.toFixed(digits)).replace(".", DECIMAL_MARK);
}
