from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from blockfall import clock, host, signals, tasks
from blockfall.lobby import blocks, no_shows
from blockfall.matches import interventions, log
from blockfall.matches.gate import Plan
from blockfall.matches.making import current_match
from blockfall.models import Entrant, Match, Player, RatingChange, Tournament
from blockfall.staff import moderation
from blockfall.tournaments import boards, entering, organising, podiums, running
from blockfall.tournaments.changes import TournamentError
from blockfall.tournaments.standings import Standings
from tests.staff.ladder import BECAUSE
from tests.support.matches import new_match, new_player, players_of, start
from tests.tournaments.scenes import beat, lose, miss, new_arena, points, run_round

pytestmark = pytest.mark.usefixtures("stopped")


def situation(arena, player):
    return boards.situation(Standings(arena), player.pk)


def podium(arena):
    placed = arena.entrants.exclude(podium=None).order_by("podium")
    return [entrant.player for entrant in placed]


def refuse_ann(user, terms):
    return "Renew your membership." if user.username == "ann" else None


def test_nobody_is_paired_before_the_start_or_after_the_end():
    arena, players = new_arena(2, starts_in_ms=60_000, minutes=1)
    assert run_round(arena, players, 59) == []
    assert run_round(arena, players, 1) == [set(players)]
    lose(players[0])
    assert run_round(arena, players, 60) == []
    assert arena.state == "finished"


def test_only_those_who_are_free_and_present_are_paired():
    arena, (here, absent, paused, left, removed, busy, late) = new_arena(7)
    entering.pause(arena, paused)
    entering.leave(arena, left)
    organising.remove(arena.entrants.get(player=removed))
    new_match(busy)
    pages = [here, paused, left, removed, busy]
    assert run_round(arena, pages) == []
    assert run_round(arena, [*pages, late]) == [{here, late}]
    entering.join(arena, paused)
    assert run_round(arena, [paused, absent]) == [{paused, absent}]


def test_a_page_that_has_gone_or_fallen_silent_is_not_paired():
    arena, (ann, ben, cleo) = new_arena(3)
    run_round(arena, [ann])
    running.run_round(arena.pk, here={ben.pk}, gone={ann.pk})
    assert run_round(arena, [cleo], 3) == []
    assert not arena.matches.exists()


def test_a_pair_is_checked_again_under_the_lock():
    arena, (ann, ben) = new_arena(2)
    arena.entrants.update(seen_at=clock.now())
    read_earlier = Standings(arena)
    entering.pause(arena, ben)
    running._pair_all(read_earlier, {}, clock.now(), False, Plan.run)
    assert not arena.matches.exists()
    entering.join(arena, ben)
    for _ in range(2):
        running._pair_all(read_earlier, {}, clock.now(), False, Plan.run)
    assert arena.matches.count() == 1
    assert situation(arena, ann) == "playing"


def test_blocks_hold():
    arena, (ann, ben) = new_arena(2)
    blocks.block(ben, ann)
    assert run_round(arena, [ann, ben], 120) == []


@pytest.mark.parametrize("count", [3, 5])
def test_with_an_odd_number_nobody_waits_twice_running(count):
    arena, players = new_arena(count)
    rounds = []
    for _ in range(count + 1):
        made = run_round(arena, players, 3)
        rounds.append(made)
        clock_runs = run_round(arena, players, 10)
        assert (len(made), clock_runs) == (count // 2, [])
        for pair in made:
            lose(min(pair, key=lambda player: player.pk))
    sat_out = [set(players).difference(*made).pop() for made in rounds]
    assert all(first != second for first, second in pairwise(sat_out))
    assert set(sat_out) == set(players)
    assert not any(pair in later for earlier, later in pairwise(rounds) for pair in earlier)


def test_the_last_opponent_comes_again_only_after_half_a_minute():
    arena, players = new_arena(4)
    first, _ = run_round(arena, players)
    for match in arena.matches.all():
        start(match)
    lose(next(iter(first)))
    Match.objects.unfinished().update(due_at=clock.now() + timedelta(hours=1))
    assert run_round(arena, first, 29) == []
    assert run_round(arena, first, 1) == [first]


def test_a_no_show_is_paused_and_loses_no_rating_and_earns_no_wait():
    arena, (ann, ben) = new_arena(2)
    for _ in range(3):
        assert run_round(arena, [ann, ben], 5) == [{ann, ben}]
        assert miss(ann).reason == "forfeit"
        assert run_round(arena, [ann, ben], 5) == []
        assert (situation(arena, ann), situation(arena, ben)) == ("no_show", "active")
        entering.join(arena, ann)
    assert points(arena) == [(ben, 8), (ann, 0)]
    assert no_shows.wait_for(ann) is None
    assert not RatingChange.objects.exists()


def test_a_game_that_a_player_never_reached_is_called_off():
    arena, (ann, ben) = new_arena(2)
    run_round(arena, [ann, ben])
    match = arena.matches.get()
    match.seats.filter(player=ben).update(heard_at=clock.now())
    run_round(arena, [], 19)
    assert current_match(ben) == match
    run_round(arena, [], 1)
    match.refresh_from_db()
    assert (match.reason, match.cause) == ("void", "not_there")
    assert points(arena) == [(ann, 0), (ben, 0)]
    assert (situation(arena, ann), situation(arena, ben)) == ("paused", "active")


@pytest.mark.parametrize(("came", "then"), [(True, "no_show"), (False, "active")])
def test_an_abandoned_game_pauses_only_players_who_reached_it(came, then):
    arena, (ann, ben) = new_arena(2)
    run_round(arena, [ann, ben])
    match = arena.matches.get()
    match.seats.update(heard_at=clock.now() if came else None)
    duel = log.load_duel(match)
    log.append(match.pk, duel.advance(duel.ready_by))
    assert arena.matches.get().reason == "abandoned"
    assert (situation(arena, ann), situation(arena, ben)) == (then, then)


@pytest.mark.parametrize("stop", [entering.pause, entering.leave])
def test_stopping_just_after_a_pairing_is_no_forfeit(stop):
    arena, (ann, ben) = new_arena(2)
    run_round(arena, [ann, ben])
    stop(arena, ann)
    assert (arena.matches.get().reason, situation(arena, ben)) == ("void", "active")


def test_resigning_instead_of_pressing_ready_is_a_no_show():
    arena, (ann, ben) = new_arena(2)
    run_round(arena, [ann, ben], 1)
    interventions.resign_current_match(ann)
    assert (situation(arena, ann), situation(arena, ben)) == ("no_show", "active")


def fail_for_ann(user, terms):
    if user.username == "ann":
        raise OSError("The membership service is down.")


def test_one_about_whom_the_gate_gives_no_answer_is_tried_again_and_holds_up_nobody(settings):
    arena, players = new_arena([new_player(name) for name in ("ann", "ben", "cleo", "dan")])
    ann, ben, cleo, dan = players
    working = settings.BLOCKFALL
    settings.BLOCKFALL = working | {"MAY_PLAY": f"{__name__}.fail_for_ann"}
    assert run_round(arena, [ann, ben]) == []
    assert run_round(arena, [ann, ben, cleo], 1) == [{ben, cleo}]
    settings.BLOCKFALL = working
    assert run_round(arena, [ann, dan], 9) == [{ann, dan}]


def test_a_length_is_real_minutes_when_the_clocks_change(stopped):
    night = datetime(2030, 10, 27, 1, 30, tzinfo=ZoneInfo("Europe/Paris"))
    stopped.advance(clock.to_ms(night) - clock.now_ms() - 60_000)
    arena = organising.create("Owls", night, 120)
    arena.refresh_from_db()
    assert arena.length == 120
    organising.edit(arena, starts_at=night.replace(minute=45))
    arena.refresh_from_db()
    assert arena.length == 120


def test_closing_an_open_arena_changes_its_short_address():
    arena, _ = new_arena()
    organising.edit(arena, name="Another name", by_link=False)
    assert Tournament.objects.get().code == arena.code
    organising.edit(arena, by_link=True)
    assert Tournament.objects.get().code != arena.code


def test_a_deserted_game_ends_without_celery():
    arena, players = new_arena(2, minutes=1)
    run_round(arena, players)
    start(arena.matches.get())
    run_round(arena, [], 70)
    assert (arena.matches.get().reason, arena.state) == ("abandoned", "finished")
    assert podium(arena) == []


def test_a_void_game_scores_nothing_and_ends_no_run():
    arena, (ann, ben) = new_arena(2)
    beat(arena, ann, ben)
    beat(arena, ann, ben)
    run_round(arena, [ann, ben], 3)
    interventions.void(current_match(ann))
    beat(arena, ann, ben)
    assert points(arena) == [(ann, 8), (ben, 0)]


def test_the_last_game_is_played_out_and_then_the_signal_comes_once(
    django_capture_on_commit_callbacks,
):
    heard = []

    def receiver(tournament, standings, **kwargs):
        heard.append((tournament, [(row.place, row.player, row.points) for row in standings]))

    signals.tournament_ended.connect(receiver)
    arena, (ann, ben) = new_arena(2)
    run_round(arena, [ann, ben])
    with django_capture_on_commit_callbacks(execute=True):
        run_round(arena, [], 1)
        organising.end(arena)
        run_round(arena, [])
        assert arena.state == "ending"
        lose(ann)
        tasks.sweep()
        run_round(arena, [])
        podiums.finish_if_due(arena.pk)
    assert heard == [(arena, [(1, ben, 2), (2, ann, 0)])]
    assert podium(arena) == [ben]


@pytest.mark.parametrize("rated", [True, False])
def test_annulments_and_cheat_marks_correct_the_podium_and_are_undone(rated):
    arena, (ann, ben, cleo) = new_arena(3, rated=rated, minutes=1)
    first, _, _ = (beat(arena, ann, other) for other in (ben, cleo, ben))
    beat(arena, ben, ann), beat(arena, ben, cleo), beat(arena, cleo, ben)
    run_round(arena, [], 60)
    before = [(ann, 8), (ben, 4), (cleo, 2)]
    assert (points(arena), podium(arena)) == (before, [ann, ben, cleo])

    moderation.annul(first, BECAUSE)
    assert (points(arena), podium(arena)) == ([(ben, 4), (ann, 4), (cleo, 2)], [ben, ann, cleo])
    moderation.restore(first, BECAUSE)
    assert (points(arena), podium(arena)) == (before, [ann, ben, cleo])
    moderation.mark_cheat(ann, BECAUSE)
    assert (points(arena), podium(arena)) == ([(ben, 2), (cleo, 2)], [ben, cleo])
    moderation.clear_cheat(ann, BECAUSE)
    assert (points(arena), podium(arena)) == (before, [ann, ben, cleo])


def test_a_removed_player_leaves_the_standings_and_their_opponents_keep_their_points():
    arena, (ann, ben) = new_arena(2)
    beat(arena, ann, ben), beat(arena, ben, ann)
    entrant = arena.entrants.get(player=ann)
    organising.remove(entrant)
    assert points(arena) == [(ben, 2)]
    entering.leave(arena, ann)
    with pytest.raises(TournamentError, match="removed"):
        entering.join(arena, ann)
    organising.readmit(entrant)
    assert points(arena) == [(ann, 2), (ben, 2)]


def test_one_who_may_no_longer_play_is_paused_and_holds_up_nobody(settings):
    arena, players = new_arena([new_player(name) for name in ("ann", "ben", "cleo", "dan")])
    Player.objects.filter(name="dan").update(suspended_until=clock.now() + timedelta(days=1))
    settings.BLOCKFALL = settings.BLOCKFALL | {"MAY_PLAY": f"{__name__}.refuse_ann"}
    run_round(arena, players), run_round(arena, players)
    assert [{p.name for p in players_of(match)} for match in arena.matches.all()] == [
        {"ben", "cleo"}
    ]
    assert Entrant.objects.filter(status="paused").count() == 2
    with pytest.raises(host.CannotPlayError, match="Renew"):
        entering.join(arena, players[0])


def test_a_weekly_arena_keeps_its_hour_through_a_change_to_summer_time(stopped):
    friday = datetime(2030, 3, 29, 19, tzinfo=UTC)
    stopped.advance(clock.to_ms(friday) - clock.now_ms())
    arena, _ = new_arena(repeats_weekly=True, time_zone="Europe/Paris", minutes=45, rated=False)
    organising.extend(arena, 15)
    stopped.advance(3_600_000)
    tasks.sweep(), tasks.sweep()
    following = Tournament.objects.exclude(pk=arena.pk).get()
    assert following.code == arena.code
    assert following.starts_at == datetime(2030, 4, 5, 18, tzinfo=UTC)
    assert (following.length, following.rated, following.repeats_weekly) == (45, False, True)


def test_a_host_makes_an_arena_and_reads_its_standings():
    ann, ben = new_player(), new_player()
    arena = host.create_tournament("Friday", clock.now(), 20, rated=False, organiser=ann.user)
    assert (arena.organiser, arena.length, arena.state) == (ann, 20, "running")
    for player in (ann, ben):
        entering.join(arena, player)
    beat(arena, ben, ann)
    assert [row.player.user for row in host.tournament_standings(arena)] == [ben.user, ann.user]
    naive, past = clock.now().replace(tzinfo=None), clock.now() - timedelta(hours=1)
    for arguments in (("", clock.now()), ("A", past), ("A", naive), ("A", clock.now(), 361)):
        with pytest.raises(host.TournamentError):
            host.create_tournament(*arguments)
