import assert from "node:assert/strict";
import { test } from "node:test";
import { defaultSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";
import { Connection } from "../../../blockfall/static/blockfall/js/matches/connection.js";

for (const [who, you, batch, pings] of [
  ["a player's page pings after an attack", 0, { lines: 1 }, 1],
  ["it does not after another move", 0, null, 0],
  ["a watcher's page never does", null, { lines: 1 }, 0],
]) {
  test(who, (t) => {
    t.mock.timers.enable({ apis: ["setTimeout"] });
    const socket = { OPEN: 1, readyState: 1, send: t.mock.fn() };
    const connection = new Connection(() => socket, defaultSettings(), {});
    connection.duel.match = { you };
    t.mock.method(connection.duel, "receive", () => {});
    connection.link.connect();
    for (const message of [
      { type: "state", you },
      { type: "event", batch },
    ]) {
      socket.onmessage({ data: JSON.stringify(message) });
    }
    t.mock.timers.tick(599);
    assert.equal(socket.send.mock.callCount(), 0);
    t.mock.timers.tick(1);
    assert.equal(socket.send.mock.callCount(), pings);
  });
}
