/** Finds when people usually play, in the reader's time zone, or that there is no telling. */

const WINDOW_HOURS = 2;
const FEWEST_DAYS = 4;
/** Of all days with play, this share must have had some inside the window. */
const LEAST_SHARE = 0.5;
/** Of the window's days, this share on one weekday makes it a weekly thing. */
const WEEKLY_SHARE = 0.7;

/**
 * Counts days and not games, so that one long night does not decide.
 * @param {Date[]} moments When games began.
 * @returns {{from: number, hours: number, weekday: number | null} | null} Sunday is 0.
 */
export function usualTime(moments) {
  const windows = Array.from({ length: 24 }, (_, from) => {
    const hoursIn = (/** @type {Date} */ moment) => (moment.getHours() - from + 24) % 24;
    const inside = moments.filter((moment) => hoursIn(moment) < WINDOW_HOURS);
    // A window that spans midnight belongs to the day on which it begins.
    const days = daysOf(inside.map((moment) => new Date(+moment - hoursIn(moment) * 3_600_000)));
    return { from, days, slots: inside.length, early: inside.filter((m) => !hoursIn(m)).length };
  });
  const [{ from, days }] = windows.sort(
    (a, b) => b.days.length - a.days.length || b.slots - a.slots || b.early - a.early,
  );
  if (days.length < Math.max(FEWEST_DAYS, LEAST_SHARE * daysOf(moments).length)) return null;
  const isUsual = (/** @type {number} */ weekday) =>
    days.filter((day) => day.getDay() === weekday).length >= WEEKLY_SHARE * days.length;
  return { from, hours: WINDOW_HOURS, weekday: [0, 1, 2, 3, 4, 5, 6].find(isUsual) ?? null };
}

/** @param {Date[]} moments Gives one for each day that has any. */
function daysOf(moments) {
  return [...new Map(moments.map((moment) => [moment.toDateString(), moment])).values()];
}
