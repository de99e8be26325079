/**
 * For a host without THEME: takes on the custom properties that it has set for the app around it.
 *
 * Such a host sets them on :root, after base.css. Its own --text, from before base.css, must stay
 * out, and CSS cannot tell the two apart. So base.css claims the names for a moment, and those that
 * it fails to get are the app's. This is no module, so that it runs before anything is painted.
 */
{
  const NAMES = `page panel raised line line-strong text muted accent good bad radius gap font
    piece-i piece-o piece-t piece-s piece-z piece-j piece-l piece-g`.split(/\s+/);
  const root = document.documentElement;
  const outermost = /** @type {Element} */ (document.querySelector(".blockfall"));
  root.toggleAttribute("data-blockfall-probe", true);
  const around = getComputedStyle(outermost.parentElement || root);
  const given = NAMES.filter((name) => around.getPropertyValue(`--${name}`).trim() !== "unclaimed");
  root.toggleAttribute("data-blockfall-probe", false);

  if (given.length) {
    const sheet = new CSSStyleSheet();
    const inherited = given.map((name) => `--${name}: inherit;`).join("");
    sheet.replaceSync(`:where(.blockfall) { ${inherited} }`);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  }
}
