/** Draws both stacks' heights over time, in blockfall/replay/viewer.html. */

import { HEIGHT } from "../rules/stack.js";
import { clockTime } from "../view/clock-time.js";
import { part } from "../view/elements.js";
import { dropTimes, heights, tickTimes } from "./series.js";

/** @typedef {ReturnType<typeof heights>[number]} Sample */

const CHART_WIDTH = 1000; // Of the lanes' viewBox, which is HEIGHT tall.

/**
 * @param {HTMLElement} chart
 * @param {import("./timeline.js").Timeline} timeline
 */
export function drawChart(chart, timeline) {
  const share = (/** @type {number} */ t) => t / Math.max(1, timeline.duration);
  const across = (/** @type {number} */ t) => (share(t) * CHART_WIDTH).toFixed(1);

  for (const [seat, lane] of chart.querySelectorAll("[data-lane]").entries()) {
    const samples = heights(timeline, seat);
    /** @param {(sample: Sample) => number} rows */
    const area = (rows) => {
      const steps = samples.map((at) => `H${across(at.t)}V${Math.max(0, HEIGHT - rows(at))}`);
      return `M0 ${HEIGHT}${steps.join("")}H${CHART_WIDTH}V${HEIGHT}z`;
    };
    const drops = dropTimes(timeline, seat);
    const paths = {
      incoming: area((at) => at.height + at.incoming),
      height: area((at) => at.height),
      garbage: area((at) => at.garbage),
      drops: drops.map((t) => `M${across(t)} 0V${HEIGHT}`).join(""),
      "drop-heads": drops.map((t) => `M${across(t)} 0h0`).join(""),
    };
    for (const [name, path] of Object.entries(paths)) {
      lane.querySelector(`.chart-${name}`)?.setAttribute("d", path);
    }
  }

  for (const t of tickTimes(timeline.duration)) {
    const tick = document.createElement("span");
    tick.textContent = clockTime(t);
    tick.style.left = `${100 * share(t)}%`;
    part(chart, "ticks").append(tick);
  }
}
