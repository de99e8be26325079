"""The simulation replaces the clocks of the process that it runs in, so it gets one of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import programs


def simulate(*arguments, **variables):
    command = [sys.executable, "-m", "tests.simulation", *map(str, arguments)]
    environment = os.environ | variables
    done = subprocess.run(
        command, cwd=programs.ROOT, env=environment, capture_output=True, text=True
    )
    assert done.stderr == ""
    report = json.loads(done.stdout.splitlines()[-1])
    assert done.returncode == bool(report["broken"])
    return report


def test_both_promises_hold_through_faults():
    report = simulate("--seed", 1, "--games", 200)
    assert report["broken"] == []
    assert report["faulted"] >= 200
    assert {"resignation", "forfeit", "void"} <= report["endings"].keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "faults"),
    [
        pytest.param(24, "KillAll KillOne StepClock", id="taking a seat on another process"),
        pytest.param(513, "KillAll StallAll StepClock KillProxy", id="not coming to a game"),
        pytest.param(2010, "StepClock KillProxy KillAll", id="taking a seat at its deadline"),
        pytest.param(2021, "StepClock KillProxy KillAll", id="both players are cut off"),
        pytest.param(3287, "StepClock KillOne KillAll", id="set back during a crash"),
    ],
)
def test_a_step_of_the_clock_neither_voids_a_game_nor_gains_time(seed, faults):
    assert simulate("--seed", seed, "--games", 1, "--only", *faults.split())["broken"] == []


@pytest.mark.slow
def test_a_seed_replays_exactly():
    def digest(seed, hash_seed):
        return simulate("--seed", seed, "--games", 1, PYTHONHASHSEED=hash_seed)["digest"]

    assert digest(20, "1") == digest(20, "2") != digest(21, "1")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        ("blind_to_the_proxy --only KillProxy", "was dropped"),
        ("blind_to_the_proxy --only SilenceProxy", "was dropped"),
        ("blind_to_the_proxy --only SilenceWifi", "was dropped"),
        ("set_conceded_in_an_outage --only KillProxy", "conceded"),
        ("unseen_garbage --only StallOneBesideSlowStore", "garbage rose unseen"),
        ("seat_flood --only StopWorker", "its clock stood"),
        ("wait_renews_its_excuse --only StallAll", "its clock stood"),
        ("ping_flood --only Flood", "its clock stood"),
        ("step_counts_as_time --only StepClock --seed 7", "was dropped"),
        ("step_hidden_from_a_new_room --only StepClock KillOne KillAll --seed 2752", "was dropped"),
        ("late_attempt_takes_the_seat --only SilenceProxy --seed 11", "no fault that allows it"),
        ("shared_stall_counts_as_a_crash --only StallAll --seed 144", "no fault that allows it"),
        ("blind_to_a_short_break --only ShortBreak --seed 53", "was dropped"),
        ("blind_to_a_short_break --only ShortBreak", "garbage rose unseen"),
        ("refuses_after_a_paused_countdown --seed 4", "after the countdown was refused"),
        (
            "dead_attempt_takes_the_seat --seed 502"
            " --only StallAll StallOne KillAll KillOne StepClock StallStore",
            "was dropped",
        ),
    ],
)
def test_a_fault_that_is_put_back_is_found(arguments, found):
    report = simulate("--games", 1000, "--put-back", *arguments.split())
    assert any(found in problem for problem in report["broken"]), report["broken"]
