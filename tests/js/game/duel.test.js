import assert from "node:assert/strict";
import { test } from "node:test";
import { Duel } from "../../../blockfall/static/blockfall/js/game/duel.js";
import { abandonedAt, pace } from "../../../blockfall/static/blockfall/js/game/match.js";
import { defaultSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";
import { lock, newPlayer, swapHold } from "../../../blockfall/static/blockfall/js/rules/player.js";
import {
  checksum,
  EMPTY_STACK,
  fromRows,
} from "../../../blockfall/static/blockfall/js/rules/stack.js";

const STARTS_AT = 1_800_000_000_000;
const SEQUENCE = [..."OITSZJLOITSZJLOITSZJL"];

/** Seat 0's client, whose local clock reads game time, and a script of the server's part. */
function table({ own = {}, at = 0, you = 0 } = {}) {
  const sent = [];
  const news = [];
  const duel = new Duel(
    defaultSettings(),
    (message) => sent.push(message),
    (item) => news.push(item),
  );
  const server = { player: { ...newPlayer("O"), ...own }, next: SEQUENCE.slice(1) };
  const told = () => server.next.slice(0, 8);
  const state = (t, changes) => ({
    type: "state",
    now: STARTS_AT + t,
    starts_at: STARTS_AT,
    you,
    ready: [true, true],
    active_at: 0,
    players: [server.player, newPlayer("O")],
    next: told(),
    connected: [true, true],
    end: null,
    ...changes,
  });
  duel.receive(state(at), at);
  duel.advance(at);
  return {
    duel,
    sent,
    state,
    moves: () => sent.filter(({ type }) => type !== "pose"),
    corrections: () => news.filter(({ type }) => type === "correction").map(({ cause }) => cause),
    tap(t, ...actions) {
      for (const action of actions) {
        duel.press(action, t);
        duel.release(action, t);
      }
    },
    log(move, t) {
      const { player, next } =
        move.type === "hold"
          ? swapHold(server.player, server.next, t)
          : lock(server.player, server.next, {
              keys: 0,
              seen: server.player.received,
              ...move,
              pose: move,
              t,
            });
      Object.assign(server, { player, next });
      duel.receive(
        { type: "event", event: { ...move, t, seat: 0 }, player, batch: null, next: told() },
        t,
      );
    },
    attack(lines, t, heardAt = t) {
      const { incoming, received } = server.player;
      const batch = { n: received, lines, hole: 9, t };
      server.player = { ...server.player, incoming: [...incoming, batch], received: received + 1 };
      const event = { type: "place", t, seat: 1, piece: "O", x: 0, y: 18, r: 0, keys: 1, seen: 0 };
      duel.receive({ type: "event", event, player: newPlayer("I"), batch, next: null }, heardAt);
    },
    server,
  };
}

test("moves, holds and locks show at once, with no word from the server", () => {
  const { duel, tap, moves } = table();
  tap(10, "left", "hardDrop", "hold", "right");
  const { player, pose } = duel.side(duel.match, 0, 10);
  assert.deepEqual([player.stack[19], player.hold, player.piece], ["...OO.....", "I", "T"]);
  assert.equal(pose.x, 4);
  assert.deepEqual(moves(), [
    { type: "place", n: 0, stack: 2905486242, piece: "O", x: 3, y: 18, r: 0, keys: 2, seen: 0 },
    { type: "hold", n: 1, stack: checksum(player.stack) },
  ]);
});

test("confirmations leave the falling piece alone", () => {
  const { duel, tap, moves, log, corrections } = table();
  tap(10, "hardDrop", "hold", "hardDrop", "left");
  const { falling } = duel.seat.pilot;
  for (const move of moves()) log(move, 500);
  assert.equal(duel.seat.pilot.falling, falling);
  assert.deepEqual([duel.seat.unconfirmed, corrections()], [[], []]);
});

test("a second hold before a lock is not sent", () => {
  const { tap, moves } = table();
  tap(10, "hold", "hold");
  assert.equal(moves().length, 1);
});

test("nothing is played during the countdown", () => {
  const { duel, tap, sent } = table({ at: -3000 });
  tap(-1, "hardDrop");
  assert.deepEqual([duel.phase(-1), sent], ["countdown", []]);
  tap(0, "hardDrop");
  assert.equal(sent.length, 1);
});

test("garbage that was on the wire waits for the following lock", () => {
  const { duel, tap, moves, attack, corrections } = table();
  tap(100, "hardDrop");
  attack(2, 90, 300);
  assert.equal(duel.seat.side.player.stack[19], "....OO....");
  tap(400, "hardDrop");
  assert.equal(duel.seat.side.player.stack[19], "GGGGGGGGG.");
  assert.deepEqual([moves().map(({ seen }) => seen), corrections()], [[0, 1], []]);
});

test("an attack on the wire cancels garbage that it had not seen", () => {
  const { duel, tap, attack } = table({ own: { stack: fromRows(["GGGG..GGGG", "GGGG..GGGG"]) } });
  tap(100, "hardDrop");
  assert.equal(duel.seat.side.player.sent, 1);
  attack(2, 90, 300);
  const { sent, incoming } = duel.seat.side.player;
  assert.deepEqual([sent, incoming[0].lines], [0, 1]);
});

test("when the told pieces run out play waits, and goes on with the next confirmation", () => {
  const { duel, tap, moves, log, corrections } = table();
  for (let n = 0; n < 12; n++) tap(10, ...Array(3).fill(n % 2 ? "left" : "right"), "hardDrop");
  assert.deepEqual([moves().length, duel.seat.isStalled], [9, true]);
  log(moves()[0], 900);
  duel.advance(900);
  assert.deepEqual([duel.seat.pilot.falling.piece, corrections()], [SEQUENCE[9], []]);
});

test("overdue garbage hands back the later moves, and guards against a blind drop", () => {
  const { duel, tap, moves, attack, log, corrections, server } = table();
  tap(100, "hardDrop", "hardDrop", "hardDrop");
  attack(2, 50, 3000);
  log({ ...moves()[0], seen: 1 }, 3000);
  assert.deepEqual(corrections(), ["garbage"]);
  assert.deepEqual([duel.seat.side.player, duel.seat.unconfirmed], [server.player, []]);
  tap(3100, "hardDrop");
  assert.equal(moves().length, 3);
  tap(3400, "hardDrop");
  assert.equal(moves()[3].stack, checksum(server.player.stack));
});

test("a drop by the clock hands back what followed it; their late refusals change nothing", () => {
  const { duel, tap, log, corrections, state } = table();
  tap(100, "left", "hardDrop", "hardDrop");
  log({ type: "drop", piece: "O", x: 4, y: 18, r: 0 }, 16_500);
  assert.equal(duel.seat.side.player.stack[19], "....OO....");
  tap(17_000, "hardDrop");
  const refusal = { type: "error", code: "out_of_date", about: "place", n: 1 };
  duel.receive({ ...refusal, state: state(17_100) }, 17_100);
  assert.deepEqual([duel.seat.unconfirmed.length, corrections()], [1, ["drop"]]);
});

test("a piece that comes back overdue is not dropped before it can be seen", () => {
  const { duel, tap, moves, state } = table();
  tap(100, "hardDrop");
  const refusal = { type: "error", code: "illegal_pose", about: "place", n: 0 };
  duel.receive({ ...refusal, state: state(15_000) }, 15_000);
  duel.advance(15_900);
  assert.deepEqual([duel.seat.side.player.stack, moves().length], [EMPTY_STACK, 1]);
});

test("a new socket gets the moves that the old one did not deliver, in order", () => {
  const { duel, tap, sent, moves, state, server, corrections } = table();
  tap(100, "hardDrop", "hardDrop");
  const [first] = sent.splice(0);
  duel.goOffline();
  tap(200, "hardDrop");
  assert.deepEqual(sent, []);
  Object.assign(server, lock(server.player, server.next, { ...first, pose: first, t: 150 }));
  duel.receive(state(900), 900);
  assert.deepEqual([moves().map(({ n }) => n), corrections()], [[1, 2], []]);
});

test("Ready pressed with no socket is sent on the next, and only if it is missing", () => {
  for (const isLogged of [false, true]) {
    const { duel, sent, state } = table({ at: -9000 });
    duel.goOffline();
    duel.request("ready");
    duel.receive(state(-8000, { starts_at: null, ready: [isLogged, false] }), -8000);
    assert.deepEqual(sent, isLogged ? [] : [{ type: "ready" }]);
  }
});

test("a reload takes the piece up where gravity has it, with the time that it had left", () => {
  const own = { appeared_at: 1000, pose: { x: 0, y: 2, r: 0, t: 3000 } };
  const { falling } = table({ own, at: 5200 }).duel.seat.pilot;
  assert.deepEqual([falling.pose, falling.dropAt], [{ x: 0, y: 5, r: 0 }, 1000 + 14_500]);
});

test("after one untouched piece the client leaves the rest to the server's clock", () => {
  const { duel, tap, moves, log } = table();
  duel.advance(13_100);
  log(moves()[0], 13_100);
  duel.advance(29_600);
  log({ type: "drop", piece: "I", x: 3, y: 16, r: 0 }, 29_600);
  duel.advance(45_000);
  assert.deepEqual([moves().map(({ keys }) => keys), duel.seat.pilot.isAway], [[0], true]);
  assert.equal(abandonedAt(duel.match), 60_000);
  tap(45_000, "hardDrop");
  log(moves()[1], 45_000);
  assert.equal(abandonedAt(duel.match), 105_000);
});

test("poses go out at most five times a second, the last one always, and none for gravity", () => {
  const { duel, sent } = table();
  duel.press("left", 0);
  for (let t = 0; t < 3000; t += 4) duel.advance(t);
  assert.deepEqual(
    sent.map(({ x }) => x),
    [3, 1, 0],
  );
});

test("a watcher sees told poses fall by gravity, and cannot act", () => {
  const { duel, tap, sent } = table({ you: null });
  tap(10, "hardDrop");
  duel.receive({ type: "pose", seat: 1, n: 0, piece: "O", x: 7, y: 1, r: 0, t: 1000 }, 1000);
  duel.receive({ type: "pose", seat: 1, n: 4, piece: "O", x: 0, y: 1, r: 0, t: 1100 }, 1100);
  duel.receive({ type: "from a later release" }, 1200);
  assert.deepEqual(duel.side(duel.match, 1, 2400).pose, { x: 7, y: 3, r: 0 });
  assert.deepEqual([duel.side(duel.match, 1, 99_000).pose.y, sent], [18, []]);
});

test("pace is pieces a second, lines sent a minute and keys a piece", () => {
  assert.deepEqual(pace({ pieces: 60, sent: 10, keys: 210 }, 30_000), {
    pps: 2,
    apm: 20,
    kpp: 3.5,
  });
  assert.deepEqual(pace(newPlayer("O"), -3000), { pps: 0, apm: 0, kpp: 0 });
});

test("a request counts as on its way only while it can still be heard", () => {
  const { duel, sent, state } = table({ at: -9000 });
  const waiting = (changes) => state(-8000, { starts_at: null, ready: [false, false], ...changes });
  const endings = {
    heard: () => duel.receive(waiting({ ready: [true, false] }), -8000),
    refused: () => duel.receive({ type: "error", about: "ready", state: waiting() }, -8000),
    "seat taken": () => duel.leave(),
    "signed out": () => duel.receive(waiting({ you: null }), -8000),
  };
  for (const [how, end] of Object.entries(endings)) {
    duel.comeBack();
    duel.request("ready");
    duel.receive(waiting(), -8000);
    assert.deepEqual([duel.isAsking("ready"), sent.splice(0)], [true, [{ type: "ready" }]], how);
    end();
    assert.equal(duel.isAsking("ready"), false, how);
  }
});
