import os
import sys
from functools import cache
from itertools import accumulate
from random import Random
from subprocess import PIPE
from unittest.mock import Mock

import pytest

from blockfall.engine.analysis.engine_use import rhythm_of, steady_run
from blockfall.engine.bots.strengths import STRENGTHS
from blockfall.matches.records import record_of
from blockfall.models import AuditEntry, Report, Screening
from blockfall.models.upkeep import ONLY_ROW
from blockfall.serving import children
from blockfall.staff import accuracy_process, reports, screening
from tests.players.people import text_of
from tests.staff.ladder import BECAUSE, everything
from tests.support import sparring
from tests.support.games import PlayedGame
from tests.support.matches import new_player, played_match
from tests.support.sparring import program

STEADY = rhythm_of(range(0, 20_000, 400))
SLOW = rhythm_of(range(0, 50_000, 1000))


@pytest.fixture
def flags(db, clock):
    def screen():
        clock.advance(6000)
        screening.screen()
        return list(Report.objects.order_by("pk"))

    return screen


def thinking(sight, chance):
    """Expert's moves at three pieces a second, but with a pause at every fourth."""
    move = program("expert", 3)(sight, chance)
    return move._replace(at=move.at + 500 * (sight.pieces % 4 == 0))


PLAYERS = {
    "expert": program("expert", 2, jitter_ms=80),
    "master": program("master", 5),
    "inaccurate": program("easy", 3),
    "slow": program("expert", 1.2),
    "thinking": thinking,
}


@cache
def game_of(name):
    game = sparring.play([PLAYERS[name], sparring.planner(STRENGTHS["easy"])], Random(1), 36)
    return PlayedGame(list(game.events), [game.game], game.result)


def play(name, player, games, **options):
    return [played_match(game_of(name), player, **options) for _ in range(games)]


@pytest.mark.parametrize("pace", [2, 3, 5])
def test_a_programs_rhythm_is_steady_through_a_networks_jitter(pace):
    for seed in range(50):
        chance = Random(seed)
        gaps = (chance.uniform(700, 1300) / pace + chance.uniform(0, 80) for _ in range(60))
        assert rhythm_of(list(accumulate(map(round, gaps)))).is_steady


def test_too_few_pieces_have_no_rhythm_and_a_burst_has_one():
    assert rhythm_of(range(14)) is None
    assert rhythm_of([5000] * 20).pace == 1000


def test_a_run_is_three_steady_games_of_the_last_ten_and_ends_with_one():
    assert steady_run([STEADY, SLOW, STEADY, None, STEADY]) == [0, 2, 4]
    assert steady_run([STEADY] * 7) == [2, 3, 4, 5, 6]
    assert steady_run([STEADY, STEADY]) == []
    assert steady_run([STEADY, STEADY, STEADY, SLOW]) == []
    assert steady_run([STEADY, *[SLOW] * 8, STEADY, STEADY]) == []
    assert steady_run([STEADY._replace(pieces=20)] * 4) == []


@pytest.mark.parametrize("name", ["expert", "master"])
def test_the_computer_on_a_members_account_is_flagged_with_evidence(name, flags, admin_client):
    player = new_player()
    games = play(name, player, 2)
    assert flags() == []
    games += play(name, player, 1)
    before = everything()
    [flag] = flags()
    assert (flag.kind, flag.suspect) == ("engine", player)
    assert [figures["match"] for figures in flag.evidence] == [match.pk for match in games]
    assert (everything(), AuditEntry.objects.count()) == (before, 0), "a flag decides nothing"

    assert "pieces a second, over 3 games" in admin_client.get("/admin/blockfall/report/").text
    page = text_of(admin_client.get(f"/admin/blockfall/report/{flag.pk}/change/"))
    assert page.count("36 {pace:.1f} {unevenness:.2f} {accuracy}".format(**flag.evidence[0])) == 3


@pytest.mark.parametrize("were_live", [False, True])
def test_a_crowd_of_programs_is_screened_in_short_turns_and_none_is_missed(flags, were_live):
    """Deliveries wait for the same worker, and expire."""
    players = [new_player() for _ in range(3)]
    games = [match.pk for player in players for match in play("expert", player, 4)]
    if were_live:
        Screening.objects.create(pk=ONLY_ROW, reached=games[-2], unfinished=games[:-1])
    assert [[len(flag.evidence) for flag in flags()] for _ in range(3)] == [[4], [4, 4], [4, 4, 4]]
    assert Screening.objects.values_list("reached", "unfinished").get() == (games[-1], [])


def test_more_games_join_the_case_and_a_closed_one_does_not_count_again(flags):
    player = new_player()
    play("expert", player, 3)
    flags()
    play("expert", player, 1)
    [flag] = flags()
    assert len(flag.evidence) == 4
    reports.close(flag, BECAUSE)
    play("expert", player, 2)
    assert flags() == [flag]


def test_a_quick_and_even_player_who_is_not_accurate_is_not_flagged(flags):
    play("inaccurate", new_player(), 3)
    assert flags() == []


def test_slow_uneven_or_casual_play_is_not_even_measured(flags, monkeypatch):
    monkeypatch.delattr(accuracy_process, "measure")
    play("slow", new_player(), 3)
    play("thinking", new_player(), 3)
    play("expert", new_player(), 3, rated=False)
    assert flags() == []


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this policy")
@pytest.mark.parametrize("is_patient", [True, False])
def test_the_child_uses_only_idle_time_if_it_may_wait(is_patient):
    with children.start(accuracy_process.__name__, stdin=PIPE) as child:
        child.stdin.write(b"[[], %d]" % is_patient)
        child.stdin.close()
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        assert (os.sched_getscheduler(child.pid) == os.SCHED_IDLE) == is_patient
    assert child.returncode == 0


def test_games_are_measured_a_few_at_a_time_when_no_idle_time_comes(db, monkeypatch):
    matches = [*play("expert", new_player(), 2), *play("inaccurate", new_player(), 2)]
    sides = [(record_of(match), seat) for match in matches for seat in (0, 1)]
    at_leisure = accuracy_process.measure(sides)
    monkeypatch.setattr(accuracy_process, "PATIENCE_SECONDS", 1e-6)
    monkeypatch.setattr(children, "ask", ask := Mock(wraps=children.ask))
    assert accuracy_process.measure(sides) == at_leisure
    questions = [call.args[1] for call in ask.call_args_list]
    assert [len(wanted) for wanted, patience in questions if not patience] == [5, 3]


def test_a_child_is_sent_only_so_many_games(db, monkeypatch):
    sides = [(record_of(match), 0) for match in play("inaccurate", new_player(), 3)]
    at_once = accuracy_process.measure(sides)
    monkeypatch.setattr(accuracy_process, "GAMES_A_CHILD", 2)
    monkeypatch.setattr(accuracy_process, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(children, "ask", ask := Mock(wraps=children.ask))
    assert accuracy_process.measure(sides) == at_once
    assert [len(call.args[1][0]) for call in ask.call_args_list] == [2, 1]


def test_a_child_that_cannot_start_holds_up_nothing(flags, monkeypatch, caplog):
    player = new_player()
    play("expert", player, 3)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/no/such/python")
        assert flags() == []
    assert "Accuracy could not be measured" in caplog.text
    play("expert", player, 1)
    assert len(flags()[0].evidence) == 4
