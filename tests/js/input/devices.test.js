import assert from "node:assert/strict";
import { test } from "node:test";
import { KeyLabels } from "../../../blockfall/static/blockfall/js/input/labels.js";
import { defaultSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";
import { desk, fire } from "./desk.js";

for (const loss of ["blur", "visibilitychange", "contextmenu"]) {
  test(`no key stays down after ${loss}`, () => {
    const heard = desk();
    fire("keydown", { code: "ArrowLeft" });
    fire("keydown", { code: "ArrowDown" });
    fire(loss);
    assert.equal(heard(), "+left +softDrop -left -softDrop");
  });
}

test("no key stays down behind Command, or behind the other Shift", () => {
  const heard = desk();
  fire("keydown", { code: "ArrowLeft" });
  fire("keydown", { code: "MetaLeft", metaKey: true });
  assert.equal(heard(), "+left -left");
  fire("keydown", { code: "ShiftLeft" });
  fire("keyup", { code: "ShiftRight", key: "Shift", shiftKey: false });
  assert.equal(heard(), "+hold -hold");
});

test("a binding stays in its place on AZERTY, on QWERTZ and with Caps Lock", () => {
  for (const key of ["z", "w", "y", "Z"]) {
    const heard = desk();
    fire("keydown", { code: "KeyZ", key });
    fire("keydown", { code: "KeyW", key: "z" });
    assert.equal(heard(), "+anticlockwise");
  }
});

test("labels follow the layout that the browser reports", async () => {
  desk({
    keyboard: {
      getLayoutMap: async () =>
        new Map([
          ["KeyZ", "w"],
          ["Minus", "ß"],
        ]),
    },
  });
  const labels = await new Promise((done) => {
    const made = new KeyLabels(window, () => done(made));
  });
  const codes = ["KeyZ", "Minus", "KeyX", "ArrowUp", "ShiftLeft", "Numpad4"];
  assert.deepEqual(
    codes.map((code) => labels.of(code)),
    ["W", "ß", "X", "↑", "Shift Left", "Numpad 4"],
  );
});

test("where the browser does not tell, one key press gives the layout away", () => {
  const cases = [
    [{ code: "KeyQ", key: "a" }, ["W", "Q"]],
    [{ code: "KeyY", key: "Z" }, ["Y", "A"]],
    [{ code: "KeyZ", key: "Z" }, ["Z", "A"]],
    [{ code: "KeyZ", key: "Ω", altKey: true }, ["Z", "A"]],
  ];
  for (const [press, expected] of cases) {
    desk();
    const labels = new KeyLabels(window, () => {});
    fire("keydown", press);
    assert.deepEqual([labels.of("KeyZ"), labels.of("KeyA")], expected);
  }
});

test("a shortcut goes to the browser and not to the game", () => {
  const heard = desk();
  for (const modifier of ["ctrlKey", "altKey", "metaKey"]) {
    assert.equal(fire("keydown", { code: "Space", [modifier]: true }).defaultPrevented, false);
  }
  assert.equal(heard(), "");
});

test("a held Space is one press, and none of it reaches the page", () => {
  const heard = desk();
  const events = [
    fire("keydown", { code: "Space" }),
    fire("keydown", { code: "Space", repeat: true }),
    fire("keyup", { code: "Space" }),
  ];
  assert.equal(heard(), "+hardDrop -hardDrop");
  assert.ok(events.every((event) => event.defaultPrevented));
});

test("outside play, keys keep their usual meaning", () => {
  const heard = desk({ isActive: () => false });
  assert.deepEqual([fire("keydown", { code: "Space" }).defaultPrevented, heard()], [false, ""]);
});

test("two keys for one action each press it, and the last one up lets go", () => {
  const heard = desk();
  fire("keydown", { code: "ArrowUp" });
  fire("keydown", { code: "KeyX" });
  fire("keyup", { code: "ArrowUp" });
  assert.equal(heard(), "+clockwise -clockwise +clockwise");
  fire("keyup", { code: "KeyX" });
  assert.equal(heard(), "-clockwise");
});

test("a gamepad's buttons and stick play, and let go when it is unplugged", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const pad = { buttons: Array.from({ length: 16 }, () => ({ pressed: false })), axes: [0, 0] };
  const pads = [null, pad];
  const heard = desk({ pads });
  const after = (change) => {
    change();
    t.mock.timers.tick(4);
    return heard();
  };
  assert.equal(
    after(() => Object.assign(pad.buttons[12], { pressed: true })),
    "+hardDrop",
  );
  assert.equal(
    after(() => pad.axes.fill(-0.5)),
    "",
  );
  assert.equal(
    after(() => pad.axes.fill(-0.9)),
    "+left",
  );
  assert.equal(
    after(() => pad.axes.fill(-0.5)),
    "",
  );
  assert.equal(
    after(() => pads.pop()),
    "-hardDrop -left",
  );
});

const BUTTON = { closest: (selector) => selector.includes("button") };

/** Whether Enter gets through to the focused button. */
function enterWorks(fields) {
  const { defaultPrevented } = fire("keydown", { code: "Enter", target: BUTTON, ...fields });
  fire("keyup", { code: "Enter", target: BUTTON });
  return !defaultPrevented;
}

test("Enter as a move works a button only once, straight after Tab", () => {
  const settings = defaultSettings();
  settings.keys.hardDrop = ["Enter"];
  const heard = desk({ settings });
  assert.deepEqual([enterWorks(), heard()], [false, "+hardDrop -hardDrop"]);
  fire("keydown", { code: "Tab" });
  assert.deepEqual([enterWorks(), heard()], [true, ""]);
  assert.equal(enterWorks(), false);
  fire("keydown", { code: "Tab" });
  fire("pointerdown");
  assert.equal(enterWorks(), false);
});

test("a stray Enter does not work a clicked button once play has gone on", () => {
  desk();
  fire("pointerdown");
  assert.deepEqual([enterWorks(), enterWorks({ repeat: true })], [true, false]);
  fire("keydown", { code: "ArrowLeft", target: BUTTON });
  assert.equal(enterWorks(), false);
  fire("focusin");
  assert.equal(enterWorks(), true);
  for (const code of ["Tab", "ArrowRight"]) fire("keydown", { code, target: BUTTON });
  assert.equal(enterWorks(), true);
});

test("a key that is held as play ends does not go on to work the page", () => {
  let isLive = true;
  desk({ isActive: () => isLive });
  fire("keydown", { code: "Space" });
  isLive = false;
  assert.ok(fire("keydown", { code: "Space", repeat: true }).defaultPrevented);
});

test("typing, composing and autofill move nothing", () => {
  const heard = desk();
  fire("keydown", { code: "KeyX", target: { isContentEditable: true } });
  fire("keydown", { code: "Space", isComposing: true });
  fire("keydown", {});
  assert.equal(heard(), "");
});

test("keys play where asking for gamepads or the layout throws", () => {
  const heard = desk({ getGamepads: assert.fail, keyboard: { getLayoutMap: assert.fail } });
  fire("keydown", { code: "Space" });
  assert.deepEqual([heard(), new KeyLabels(window, () => {}).of("KeyZ")], ["+hardDrop", "Z"]);
});
