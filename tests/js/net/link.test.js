import assert from "node:assert/strict";
import { test } from "node:test";
import { Link } from "../../../blockfall/static/blockfall/js/net/link.js";
import { RETRIES } from "../../../blockfall/static/blockfall/js/net/retries.js";

class Socket {
  OPEN = 1;
  readyState = 0;
  sent = [];
  send = (text) => this.sent.push(JSON.parse(text));
  close = () => Object.assign(this, { readyState: 3 });

  accept() {
    this.readyState = this.OPEN;
    this.onopen();
  }

  pong() {
    this.onmessage({ data: JSON.stringify({ type: "pong", id: this.sent.at(-1).id }) });
  }
}

function line(t, options) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(Math, "random", () => 0);
  const sockets = [];
  const open = () => sockets[sockets.push(new Socket()) - 1];
  const link = new Link({ open, onMessage() {}, ...options });
  link.connect();
  const wait = (ms) => {
    for (let passed = 0; passed < ms; passed += 10) t.mock.timers.tick(10);
  };
  return { link, sockets, wait };
}

test("it connects again at once, backs off, and forgets that after an answer", (t) => {
  const { sockets, wait } = line(t);
  const nextAttempt = () => {
    const count = sockets.length;
    sockets.at(-1).onclose({ code: 1006 });
    let ms = 0;
    for (; sockets.length === count; ms += 10) wait(10);
    return ms;
  };
  assert.deepEqual(Array.from({ length: 7 }, nextAttempt), [10, 250, 500, 1000, 2000, 3000, 3000]);
  sockets.at(-1).accept();
  sockets.at(-1).pong();
  assert.equal(nextAttempt(), 10);
});

test("a silent socket is slow after two seconds and replaced after six", (t) => {
  const { link, sockets, wait } = line(t);
  sockets[0].accept();
  wait(2000);
  assert.equal(link.status, "slow");
  sockets[0].pong();
  assert.equal(link.status, "open");
  wait(2000 + 6010);
  assert.deepEqual([link.status, sockets.length, sockets[0].readyState], ["reconnecting", 2, 3]);
  assert.equal(link.send({}), false);
});

test("a handshake that hangs is given up", (t) => {
  const { sockets, wait } = line(t);
  wait(6010);
  assert.equal(sockets.length, 2);
});

for (const code of [4000, 4401, 4404]) {
  test(`after close code ${code} it waits to be asked`, (t) => {
    const { link, sockets, wait } = line(t);
    sockets[0].onclose({ code });
    wait(20_000);
    assert.deepEqual([link.status, sockets.length], ["closed", 1]);
    link.connect();
    assert.deepEqual([link.status, sockets.length], ["connecting", 2]);
  });
}

test("past a limit it waits a few seconds", (t) => {
  const { sockets, wait } = line(t);
  sockets[0].onclose({ code: 4429 });
  wait(2990);
  assert.equal(sockets.length, 1);
  wait(10);
  assert.equal(sockets.length, 2);
});

for (const code of [1000, 1001, 1012, 4001]) {
  test(`after close code ${code} it connects again`, (t) => {
    const { sockets, wait } = line(t);
    sockets[0].onclose({ code });
    wait(10);
    assert.equal(sockets.length, 2);
  });
}

/** A player's link, whose every socket fails while `site.isUp` is false. */
function outage(t, probe) {
  const site = { isUp: false };
  const { link, sockets, wait } = line(t, {
    probe: probe ?? (async () => site.isUp),
    retries: () => RETRIES.urgent,
  });
  const pass = async (ms) => {
    for (let passed = 0; passed < ms; passed += 50) {
      const socket = sockets.at(-1);
      if (socket.readyState === 0) site.isUp ? socket.accept() : socket.onclose({ code: 1006 });
      if (socket.readyState === socket.OPEN) socket.pong();
      wait(50);
      await null;
    }
  };
  return { site, link, sockets, pass };
}

test("a minute's outage costs five failed sockets, and is over in half a second", async (t) => {
  const { site, link, sockets, pass } = outage(t);
  await pass(60_000);
  assert.equal(sockets.length, 5);
  site.isUp = true;
  await pass(600);
  assert.equal(link.status, "open");
});

for (const [how, probe] of [
  ["always fail", async () => false],
  ["hang", () => new Promise(() => {})],
]) {
  test(`probes that ${how} do not keep it away`, async (t) => {
    const { site, link, pass } = outage(t, probe);
    await pass(500);
    site.isUp = true;
    await pass(6000);
    assert.equal(link.status, "open");
  });
}

test("a probe that is answered after closing opens nothing", async (t) => {
  const answer = {};
  const probe = () => new Promise((resolve) => Object.assign(answer, { resolve }));
  const { link, sockets, pass } = outage(t, probe);
  await pass(500);
  link.close();
  answer.resolve(true);
  await pass(10_000);
  assert.deepEqual([link.status, sockets.length], ["closed", 2]);
});
