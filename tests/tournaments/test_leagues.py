import re
from collections import Counter
from datetime import timedelta

import pytest

from blockfall import clock, host
from blockfall.appointments import arranging
from blockfall.appointments.agenda import Agenda
from blockfall.lobby import blocks, offers
from blockfall.matches import log
from blockfall.matches.eligibility import CannotPlayError
from blockfall.matches.making import make_match
from blockfall.matches.terms import Terms
from blockfall.models import Appointment, Fixture, Match, Notice, Offer, Player, Tournament
from blockfall.sets.scores import scoreboard
from blockfall.sockets import presence
from blockfall.staff import moderation
from blockfall.tournaments import entering, organising
from blockfall.tournaments.changes import TournamentError
from blockfall.tournaments.fixtures import deciding, seasons
from tests.support.matches import new_player
from tests.tournaments.seasons import between, drawn, finish, play, propose, table, tick, tie_of

pytestmark = pytest.mark.usefixtures("stopped")

SIX = ["ann", "ben", "cleo", "dan", "eve", "flo"]


def staff():
    return moderation.Decision(None, "A test")


def come(*players):
    """They have a page open. Gives each one's cards."""
    presence.Register().write({player.pk for player in players})
    return Agenda([player.pk for player in players]).meetings


def kinds_of(player):
    return list(player.notices.order_by("pk").values_list("kind", flat=True))


def recount(league, out):
    """Points from the games and the rulings, with none of the app's arithmetic."""
    points = Counter()
    for fixture in league.fixtures.exclude(first=out).exclude(second=out):
        games = Match.objects.filter(match_set__fixture=fixture, annulled=False)
        for match_set in {game.match_set for game in games}:
            won = Counter(
                game.seats.get(score=1).player.name for game in games & match_set.matches.all()
            )
            points.update(name for name, count in won.items() if count == 2)
        if fixture.awarded_to:
            points[fixture.awarded_to.name] += 1
    return points


def test_a_league_of_six_runs_for_five_weeks():
    league, players = drawn("league", SIX)
    ann, _, cleo, dan, eve, flo = players
    unplayed = {between(cleo, dan): "walkover", between(dan, eve): "nobody tries"}
    for week in range(1, 6):
        for fixture in league.fixtures.filter(round=week, state="open"):
            better, worse = sorted(fixture.players, key=players.index)
            if unplayed.get(fixture) == "walkover":
                propose(dan, cleo, days=2)
            elif fixture not in unplayed:
                match_set = play(better, worse, dropping=week % 2)
                if (better, worse) == (ann, cleo):
                    moderation.annul(match_set.matches.last(), staff())
                    assert tie_of(ann, cleo).state == "open"
                    play(cleo, ann)
        if week == 2:
            entering.leave(league, flo)
        for _ in range(7):
            tick(league, days=1)

    assert table(league) == [("ann", 3), ("ben", 3), ("cleo", 2), ("dan", 1), ("eve", 0)]
    assert +Counter(dict(table(league))) == recount(league, out=flo)
    assert (between(cleo, dan).ruling, between(dan, eve).ruling) == ("proposed", "neither")
    assert league.state == "finished"
    assert dict(league.entrants.exclude(podium=None).values_list("player__name", "podium")) == {
        "ann": 1,
        "ben": 2,
        "cleo": 3,
    }
    assert {"drawn", "fixture_due", "nobody_won"} <= set(kinds_of(eve))


def test_two_who_are_both_here_are_offered_their_fixture_and_seated_once():
    league, (ann, ben, cleo) = drawn("league", SIX[:3], meetings=2)
    assert not come(ann)[ann.pk]
    cards = come(ann, ben)
    [card], fixture = cards[ann.pk], between(ann, ben)
    assert (card.name, card.fixture, card.tournament) == ("ben", fixture.pk, "Winter")
    assert cards[ben.pk][0].fixture == fixture.pk
    with pytest.raises(offers.RefusedError):
        offers.offer_fixture(cleo, "c", fixture.pk, lasting=False)
    offers.offer_fixture(ann, "a", fixture.pk, lasting=False).run()
    match = offers.offer_fixture(ben, "b", fixture.pk, lasting=False).run()
    assert (match.tournament, match.match_set.fixture, match.rated) == (league, fixture, True)
    finish(match.match_set, ben, ann)
    with pytest.raises(CannotPlayError, match="no longer open"):
        make_match(ann, ben, Terms.for_fixture(fixture))
    tick(league)
    assert table(league)[0] == ("ben", 1)
    assert league.matches.count() == 2


def test_an_ordinary_challenge_is_no_fixture():
    league, (ann, ben, _) = drawn("league", SIX[:3])
    offers.offer_fixture(ann, "a", between(ann, ben).pk, lasting=False).run()
    assert offers.challenge(ben, "b", "ann", rated=True, lasting=False, first_to=2).run() is None
    assert Offer.objects.count() == 2
    assert not league.matches.exists()


@pytest.mark.parametrize(("who_came", "winner"), [("ann", "ann"), ("ben", "ben"), ("", None)])
def test_whoever_alone_came_to_the_agreed_time_gets_the_walkover(who_came, winner):
    league, (ann, ben, _) = drawn("league", SIX[:3])
    appointment = propose(ann, ben, days=1)
    arranging.agree(appointment, ben, appointment.proposed_times[0])
    tick(league, days=1, minutes=1)
    come(*Player.objects.filter(name=who_came))
    ratings = list(Player.objects.values_list("rating", flat=True))
    assert tie_of(ann, ben).state == "open"
    tick(league, weeks=3)
    assert getattr(tie_of(ann, ben).winner, "name", None) == winner
    assert list(Player.objects.values_list("rating", flat=True)) == ratings


def test_a_proposal_that_was_taken_back_earns_nothing_and_none_is_past_the_deadline():
    league, (ann, ben, _) = drawn("league", SIX[:3])
    with pytest.raises(arranging.ArrangingError, match="window"):
        propose(ann, ben, days=22)
    arranging.call_off(propose(ann, ben, days=1), ann)
    tick(league, weeks=3)
    assert tie_of(ann, ben).how == "neither"


def test_a_deadline_waits_for_an_agreed_time_and_for_a_set_that_is_on():
    league, (ann, ben, _) = drawn("league", SIX[:3])
    left = between(ann, ben).due_at - clock.now()
    appointment = propose(ann, ben, seconds=left.total_seconds() - 60)
    arranging.agree(appointment, ben, appointment.proposed_times[0])
    tick(league, seconds=left.total_seconds() + 60)
    assert tie_of(ann, ben).state == "open"
    play(ben, ann)
    assert (tie_of(ann, ben).how, league.fixtures.filter(ruling="").count()) == ("set", 1)
    assert not Appointment.objects.open().exists()


def abandon_at_the_deadline(league, first, second):
    fixture = between(first, second)
    tick(league, seconds=(fixture.due_at - clock.now()).total_seconds() - 10)
    match = make_match(first, second, Terms.for_fixture(fixture))
    tick(league, minutes=1)
    log.append(match.pk, log.load_duel(match).advance(clock.now_ms()))
    tick(league)


def test_whoever_alone_comes_to_a_replay_gets_the_walkover():
    league, (ann, ben, _) = drawn("league", SIX[:3])
    abandon_at_the_deadline(league, ann, ben)
    appointment = propose(ann, ben, hours=2)
    arranging.agree(appointment, ben, appointment.proposed_times[0])
    tick(league, hours=2)
    come(ben)
    tick(league)
    tick(league, days=1)
    assert tie_of(ann, ben).winner == ben


def test_a_set_that_nobody_could_reach_is_played_again_but_not_for_ever():
    league, (ann, ben, _) = drawn("league", SIX[:3])
    states = []
    for _ in range(3):
        abandon_at_the_deadline(league, ann, ben)
        states.append((tie_of(ann, ben).how, between(ann, ben).due_at - clock.now()))
    assert states == [("", timedelta(days=1))] * 2 + [("neither", timedelta(seconds=-50))]


@pytest.mark.parametrize(("played", "stays"), [(1, False), (2, True)])
@pytest.mark.parametrize("is_removed", [False, True])
def test_one_who_drops_out_stays_in_the_table_from_half_of_their_fixtures(
    played, stays, is_removed
):
    league, (ann, *others) = drawn("league", SIX[:5])
    for other in others[:played]:
        play(ann, other)
    if is_removed:
        organising.remove(league.entrants.get(player=ann))
    else:
        entering.leave(league, ann)
    tick(league)
    staying = {"ann": 2, "ben": 0, "cleo": 0, "dan": 1, "eve": 1}
    assert dict(table(league)) == (staying if stays else dict.fromkeys(SIX[1:5], 0))
    assert not Fixture.objects.on_offer().of(ann.pk).exists()


def test_a_cheat_leaves_the_table_and_the_podium_until_the_mark_is_lifted():
    league, (ann, ben, cleo) = drawn("league", SIX[:3], rated=False)
    for winner, loser in ((ann, ben), (ann, cleo), (cleo, ben)):
        play(winner, loser)
    moderation.mark_cheat(ann, staff())
    assert table(league) == [("cleo", 1), ("ben", 0)]
    assert league.entrants.get(podium=1).player == cleo
    moderation.clear_cheat(ann, staff())
    assert table(league) == [("ann", 2), ("cleo", 1), ("ben", 0)]
    assert (league.entrants.get(podium=1).player, league.state) == (ann, "finished")


def test_a_block_looks_like_an_opponent_who_never_answers(client):
    league, (ann, ben, cleo) = drawn("league", SIX[:3])
    client.force_login(ben.user)
    path = f"/api/tournaments/{league.pk}/"
    before = client.get(path).json(), client.get(f"/tournaments/{league.pk}/fixtures/own/").content
    blocks.block(ann, ben)
    assert not come(ann, ben)[ben.pk]
    after = client.get(path).json(), client.get(f"/tournaments/{league.pk}/fixtures/own/").content
    assert after == before
    for other in (ann, cleo):
        propose(ben, other, days=1)
    assert "proposal" not in kinds_of(ann)
    with pytest.raises(CannotPlayError):
        make_match(ben, ann, Terms.for_fixture(between(ann, ben)))
    tick(league, weeks=3)
    assert tie_of(ann, ben).how == tie_of(cleo, ben).how == "proposed"


def test_the_organiser_extends_sets_and_undoes_with_a_reason(client):
    league, (ann, ben, cleo) = drawn("league", SIX[:3])
    fixture = between(ben, cleo)
    path = fixture.get_absolute_url()
    client.force_login(ben.user)
    assert client.post(path, {"action": "award", "reason": "Mine"}).status_code == 403
    client.force_login(ann.user)
    assert b"required" in client.post(path, {"action": "award", "winner": ben.pk}).content
    client.post(path, {"action": "award", "winner": ben.pk, "reason": "<b>Ill</b>"})
    assert table(league)[0] == ("ben", 1)
    assert (kinds_of(ben)[-1], kinds_of(cleo)[-1]) == ("walkover_won", "walkover_lost")
    assert b"&lt;b&gt;Ill" in client.get(path).content
    tick(league, weeks=4)
    assert league.state == "finished"
    client.post(path, {"action": "reopen", "reason": "Well again"})
    assert (table(league)[0], league.state) == (("ann", 0), "running")
    [shown] = re.findall('name="shown_due_at" value="(.+?)"', client.get(path).text)
    extension = {"action": "extend", "days": 3, "reason": "Holidays", "shown_due_at": shown}
    assert client.post(path, extension).status_code == 302
    assert "has changed since" in client.post(path, extension).text
    assert cleo.notices.last().moment == clock.now() + timedelta(days=10)
    assert between(ben, cleo).due_at == clock.now() + timedelta(days=10)
    play(cleo, ben)
    with pytest.raises(TournamentError, match="played"):
        deciding.award(fixture, ben, "No")


def test_a_whole_round_is_extended_after_its_deadline():
    league, _ = drawn("league", SIX)
    tick(league, days=8)
    first_round = league.fixtures.filter(round=1)
    assert set(first_round.values_list("ruling", flat=True)) == {"neither"}
    deciding.extend(first_round.first(), 2, "Snow", whole_round=True)
    due_at = clock.now() + timedelta(days=2)
    assert (
        list(first_round.values_list("state", "due_at", "note")) == [("open", due_at, "Snow")] * 3
    )


def test_the_next_season_has_the_same_rules_and_members():
    league, (ann, ben, cleo, dan) = drawn("league", SIX[:4], first_to=3, by_link=True)
    with pytest.raises(TournamentError):
        seasons.start_next(league)
    entering.leave(league, dan)
    tick(league, weeks=4)
    made = seasons.start_next(league)
    assert seasons.start_next(league) == made
    assert (made.name, made.first_to, made.by_link, made.organiser) == ("Winter 2", 3, True, ann)
    assert [each.player for each in made.entrants.order_by("pk")] == [ann, ben, cleo]
    assert kinds_of(ben)[-1] == "entered"
    tick(made, days=3)
    assert made.fixtures.count() == 3


def test_too_few_cancel_it_and_nobody_joins_a_full_or_started_one():
    later = clock.now() + timedelta(hours=1)
    small = host.create_tournament("Small", later, format="league")
    full = host.create_tournament("Full", later, format="league")
    players = [new_player() for _ in range(21)]
    host.join_tournament(small, players[0].user)
    for player in players[:20]:
        entering.join(full, player)
    with pytest.raises(TournamentError, match="room for 20"):
        entering.join(full, players[20])
    with pytest.raises(TournamentError, match="3 players"):
        organising.start_now(small)
    tick(small, hours=1)
    assert (small.state, Notice.objects.filter(kind="too_few").count()) == ("cancelled", 1)
    assert full.fixtures.count() == 190
    with pytest.raises(TournamentError, match="drawn"):
        entering.join(full, players[20])
    assert list(Tournament.objects.ahead()) == [full]
    assert list(Tournament.objects.past()) == [small]


@pytest.mark.parametrize(
    "rules",
    [
        {"format": "swiss"},
        {"format": "league", "first_to": 4},
        {"format": "league", "days_a_round": 0},
        {"format": "league", "head_starts": True},
        {"format": "league", "third_place": True},
        {"format": "league", "repeats_weekly": True},
        {"format": "knockout", "first_to": 3, "final_first_to": 2},
        {"format": "knockout", "wait_minutes": 0},
        {"first_to": 2},
        {"description": "x" * 1001},
    ],
)
def test_bad_rules_are_refused(rules):
    with pytest.raises(TournamentError):
        host.create_tournament("Bad", clock.now() + timedelta(hours=1), **rules)


def test_a_league_gives_head_starts_by_the_ratings_at_the_draw():
    names = [f"player{n}" for n in range(11)]
    league, players = drawn("league", names, rated=False, head_starts=True, first_to=5)
    best, worst = players[0], players[-1]
    assert between(best, players[1]).lead == 0
    match_set = play(worst, best)
    assert (match_set.lead, match_set.leader, match_set.matches.count()) == (3, worst, 2)
    assert scoreboard(match_set).wins == [5, 0]
    assert table(league)[0] == (worst.name, 1)
