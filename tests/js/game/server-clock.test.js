import assert from "node:assert/strict";
import { test } from "node:test";
import { ServerClock } from "../../../blockfall/static/blockfall/js/game/server-clock.js";

const AHEAD = 1_800_000_000_000;

function ping(clock, at, up, down, ahead = AHEAD) {
  clock.observe(ahead + at + up, at + up + down, at);
  return clock.toServer(0) - ahead;
}

test("before any pong the estimate is never ahead of the server", () => {
  const clock = new ServerClock();
  clock.observe(AHEAD + 100, 700);
  assert.equal(clock.toLocal(AHEAD + 100), 700);
});

test("the quickest trips each way decide, and a stalled one does not disturb them", () => {
  const clock = new ServerClock();
  ping(clock, 0, 50, 400);
  assert.ok(Math.abs(ping(clock, 2000, 400, 50)) <= 1);
  assert.ok(Math.abs(ping(clock, 4000, 5000, 60)) <= 1);
});

test("it follows when the local clock has stood still or run on", () => {
  for (const jump of [3_600_000, -5000]) {
    const clock = new ServerClock();
    ping(clock, 0, 20, 20);
    assert.ok(Math.abs(ping(clock, 2000, 20, 20, AHEAD + jump)) <= 1);
  }
});

test("a new socket whose clock was set back is believed at once", () => {
  const clock = new ServerClock();
  clock.observe(500_000, 1000, 980);
  clock.forgetIfBehind(500_900, 2000);
  assert.equal(Math.round(clock.toServer(2000) / 100), 5010);
  clock.forgetIfBehind(382_000, 3000);
  clock.observe(382_000, 3000);
  assert.equal(clock.toServer(3000), 382_000);
});
