import assert from "node:assert/strict";
import { test } from "node:test";
import { usualTime } from "../../../blockfall/static/blockfall/js/lobby/usual-times.js";

/** @type {(days: number[], hour: number) => Date[]} Of March 2026, whose 3rd is a Tuesday. */
const at = (days, hour) => days.map((day) => new Date(Date.UTC(2026, 2, day, hour)));

test("the hours and the day are the reader's own", () => {
  const tuesdays = at([3, 10, 17, 24], 19);
  process.env.TZ = "UTC";
  assert.deepEqual(usualTime(tuesdays), { from: 19, hours: 2, weekday: 2 });
  process.env.TZ = "Asia/Tokyo";
  assert.deepEqual(usualTime(tuesdays), { from: 4, hours: 2, weekday: 3 });
});

test("one long night does not outweigh a habit", () => {
  process.env.TZ = "UTC";
  const night = Array.from({ length: 40 }, () => at([7], 2)).flat();
  assert.deepEqual(usualTime([...night, ...at([2, 3, 4, 5], 12)]), {
    from: 12,
    hours: 2,
    weekday: null,
  });
});

test("hours around midnight are one window", () => {
  process.env.TZ = "UTC";
  const late = [...at([6, 13], 23), ...at([21, 28], 0)];
  assert.deepEqual(usualTime(late), { from: 23, hours: 2, weekday: 5 });
});

test("too few days, or no pattern, say nothing", () => {
  process.env.TZ = "UTC";
  assert.equal(usualTime([]), null);
  assert.equal(usualTime(at([1, 2, 3], 12)), null);
  const scattered = Array.from({ length: 28 }, (_, day) => at([day + 1], (day % 6) * 4)).flat();
  assert.equal(usualTime(scattered), null);
});
