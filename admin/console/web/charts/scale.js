// Axes with round numbers on them.

const TIME_STEPS_MS = [15, 30, 60, 120, 300].map((seconds) => seconds * 1000);
const MOST_STEPS = 4;

/**
 * Ticks from 0 to at least `peak`, in steps of 1, 2 or 5 times a power of ten.
 * @param {number} peak
 * @param {number} finest The smallest step that makes sense.
 */
export function valueTicks(peak, finest) {
  const rough = Math.max(peak / MOST_STEPS, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const steps = Math.max(1, Math.ceil(peak / step));
  return Array.from({ length: steps + 1 }, (_, index) => index * step);
}

/**
 * @param {number} start
 * @param {number} end
 */
export function timeTicks(start, end) {
  const step = TIME_STEPS_MS.find((ms) => ms * MOST_STEPS >= end - start) ?? end - start;
  const ticks = [];
  for (let time = Math.ceil(start / step) * step; time <= end; time += step) ticks.push(time);
  return { ticks, wholeMinutes: step >= 60_000 };
}
