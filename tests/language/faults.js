/** Runs in a page that is in the pseudo-language. Gives its unmarked words and its cut texts. */
() => {
  // Code, addresses and users' own words are in no language.
  const EXEMPT = "script, style, noscript, code, pre, samp, textarea, bdi, [translate=no]";
  const NAMES =
    /Blockfall|Django|TETR\.IO|Glicko|[Ff]umen|JSON|CSV|API|SHA|GMT|UTC|DAS|ARR|DCD|SDF|[LR]B|\{\w+\}|\S*\/\S*/g;
  const faults = new Set();

  const checkWords = (text, element) => {
    if (!element.closest(EXEMPT) && /[A-Za-z]{2}/.test((text ?? "").replace(NAMES, ""))) {
      faults.add(`unmarked: ${text.trim().slice(0, 80)}`);
    }
  };

  const checkRoom = (node) => {
    const range = document.createRange();
    range.selectNode(node);
    const text = range.getBoundingClientRect();
    const parent = node.parentElement;
    if (!/[а-я]/i.test(node.data) || !parent.checkVisibility() || parent.closest("bdi")) return;
    for (let box = parent; box; box = box.parentElement) {
      const { overflowX, textOverflow } = getComputedStyle(box);
      const room = box.getBoundingClientRect();
      const isForReaders = room.width <= 1 && overflowX !== "visible";
      if (isForReaders || textOverflow === "ellipsis" || /auto|scroll/.test(overflowX)) return;
      const holdsIt = overflowX !== "visible" || box.matches("button, .button, html");
      if (holdsIt && (text.left < room.left - 1 || text.right > room.right + 1)) {
        faults.add(`too long: ${node.data.trim().slice(0, 80)}`);
      }
    }
  };

  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    checkWords(walker.currentNode.data, walker.currentNode.parentElement);
    checkRoom(walker.currentNode);
  }
  for (const name of ["aria-label", "title", "alt", "placeholder"]) {
    for (const element of document.querySelectorAll(`[${name}]`)) {
      checkWords(element.getAttribute(name), element);
    }
  }
  return [...faults];
};
