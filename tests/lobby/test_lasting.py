"""Lasting offers: nobody is seated without a fresh yes."""

from datetime import timedelta

import pytest

from blockfall import clock as site_clock
from blockfall.lobby import answers, blocks, offers
from blockfall.lobby.consumer import LobbyConsumer
from blockfall.lobby.survey import Survey
from blockfall.lobby.upkeep import run_round
from blockfall.matches import pacing
from blockfall.matches.making import current_match
from blockfall.models import Confirmation, Match, Offer, Player
from blockfall.protocol.closing import CloseCode
from blockfall.protocol.lobby import Accept, Answer, Challenge, Join
from tests.lobby.scenes import (
    accept,
    act,
    challenge,
    challenging,
    computer_game,
    invite,
    offer_rematch,
    pending_of,
    refused,
    resign,
    round_with_pages,
    say_yes,
    seeking,
)
from tests.support.matches import new_match, new_player, players_of, resigned_match, valid_record

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _still(clock):
    clock.freeze()


def wait(clock, seconds, *absent):
    for _ in range(seconds):
        clock.advance(1000)
        round_with_pages(*absent)


def state_of(player):
    return Survey().state_for(player.pk, "another page", lasting=True)


@pytest.fixture
def asked(_still, ann, ben):
    seeking(ann), seeking(ben)
    round_with_pages()


def test_the_second_yes_makes_the_match_for_the_pages_that_gave_them(asked, ann, ben):
    say_yes(ben, "his")
    assert not Match.objects.exists()
    assert (pending_of(ann).asked, pending_of(ben).asked) == (True, False)
    say_yes(ann, "hers")
    match, survey = Match.objects.get(), round_with_pages()
    assert (players_of(match), match.rated, match.source) == ([ann, ben], True, "seek")
    assert [survey.found_for(ann.pk, page) for page in ("page", "hers")] == [None, match.pk]
    assert not Confirmation.objects.exists()


def test_silence_ends_that_seek_only_and_costs_nothing(clock, asked, ann, ben):
    place, question = Offer.objects.get(player=ben), pending_of(ann)
    say_yes(ben)
    wait(clock, 19)
    assert pending_of(ann).seconds == 1
    clock.advance(1000)
    act(ann, Answer(question.id, play=True))
    (kept,) = round_with_pages().seeks
    assert (kept.pk, kept.created_at) == (place.pk, place.created_at)
    assert not Match.objects.exists()
    wait(clock, 20)
    assert state_of(ann).offer.missed
    assert state_of(ben).pending is None


def test_two_who_are_silent_both_lose_their_seeks(clock, asked):
    wait(clock, 20)
    assert Offer.objects.filter(missed=True).count() == 2


def test_only_the_process_with_a_member_s_page_finds_them_silent(clock, asked, ann, ben):
    say_yes(ben)
    wait(clock, 19)
    clock.advance(1000)
    assert round_with_pages(ann).sides
    assert round_with_pages(ben).state_for(ann.pk, "page", lasting=True).offer.missed


def test_an_old_yes_is_asked_for_again(clock, asked, ann, ben):
    say_yes(ben)
    wait(clock, 5)
    say_yes(ann)
    assert not Match.objects.exists()
    assert pending_of(ben).asked
    say_yes(ben)
    assert Match.objects.exists()


def test_a_yes_goes_with_its_page(asked, ann, ben):
    say_yes(ben, "closing")
    answers.take_back(ben, "closing", lasting=True)
    say_yes(ann)
    assert not Match.objects.exists()
    say_yes(ben, "next")
    assert Match.objects.exists()


def test_a_yes_that_is_still_queued_when_its_page_closes_does_nothing(asked, ann, ben):
    say_yes(ben)
    closed, yes = LobbyConsumer(), Answer(pending_of(ann).id, play=True)
    closed.shut(CloseCode.CONNECT_AGAIN)
    closed._begin(ann, yes)
    assert not Match.objects.exists()
    LobbyConsumer()._begin(ann, yes)
    assert Match.objects.exists()


def test_nobody_answers_for_another(asked, ann, ben):
    say_yes(ben)
    act(ben, Answer(pending_of(ann).id, play=True))
    answers.say_no(ben, pending_of(ann).id)
    assert pending_of(ann).asked
    assert not Match.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda ann, ben: offers.withdraw(ben),
        lambda ann, ben: offers.withdraw(ben, "page"),
        lambda ann, ben: answers.say_no(ben, pending_of(ben).id),
        lambda ann, ben: seeking(ben, rated=False),
        lambda ann, ben: blocks.block(ben, ann),
        lambda ann, ben: new_match(ben),
        lambda ann, ben: accept(ben, challenging(new_player(), ben).pk),
        lambda ann, ben: Player.objects.filter(pk=ben.pk).update(
            suspended_until=site_clock.now() + timedelta(days=1)
        ),
    ],
)
def test_a_change_after_one_yes_leaves_the_other_waiting(asked, ann, ben, change):
    question = pending_of(ann)
    say_yes(ben)
    change(ann, ben)
    act(ann, Answer(question.id, play=True))
    round_with_pages()
    state = state_of(ann)
    assert (state.match, state.pending, state.offer.status) == (None, None, "waiting")


def test_a_seek_ends_soon_after_the_last_page_and_holds_nobody(clock, asked, ann, ben):
    say_yes(ben)
    wait(clock, 8, ann)
    assert [seek.player for seek in Survey().free_seeks] == [ben]
    wait(clock, 8, ann)
    assert not Offer.objects.filter(player=ann).exists()
    assert not Match.objects.exists()


def test_a_slow_page_finds_the_seek_again_but_a_bots_socket_does_not_keep_it(clock, ann):
    seek = seeking(ann)
    clock.advance(12_000)
    assert run_round({"page"}, {ann.pk}).seeks == []
    assert round_with_pages().seeks == [seek]


def test_two_who_are_being_asked_are_kept_from_a_third(asked, ann):
    third = new_player()
    seeking(third)
    round_with_pages()
    assert pending_of(third) is None
    with refused("gone"):
        act(third, Accept(Offer.objects.get(player=ann).pk))


def test_a_seek_that_is_not_lasting_needs_no_yes(ann, ben):
    seeking(ann), seeking(ben, lasting=False)
    assert round_with_pages().state_for(ben.pk, "page").pending is None
    say_yes(ann)
    assert round_with_pages().found_for(ben.pk, "page") == Match.objects.get().pk


def by_challenge(ann, ben):
    challenge(ann, ben.name, rated=True)
    return lambda: act(ben, Challenge(ann.name, rated=True), "his")


def by_invitation(ann, ben):
    invite(ann, rated=True)
    return lambda: act(ben, Join(Offer.objects.get().code), "his")


def by_rematch(ann, ben):
    played = resigned_match(ann, ben)
    offer_rematch(ann, played.pk)
    return lambda: act(ben, Accept(Offer.objects.get().pk), "his")


@pytest.mark.parametrize("offer", [by_challenge, by_invitation, by_rematch])
def test_the_maker_of_any_offer_is_asked_and_may_leave_the_computer(ann, ben, offer):
    accept = offer(ann, ben)
    kind, left = Offer.objects.get().kind, computer_game(ann)
    round_with_pages()
    assert accept() is None
    assert current_match(ann) == left
    say_yes(ann)
    match = current_match(ben)
    assert (match, match.source) == (current_match(ann), kind)
    assert round_with_pages().found_for(ben.pk, "his") == match.pk
    left.refresh_from_db()
    assert (left.reason, left.cause) == ("void", "left_for_person")
    assert [seat.score for seat in left.seats.all()] == [None, None]
    assert valid_record(left)


def test_one_who_joins_in_vain_keeps_their_own_offer(clock, ann, ben):
    own = seeking(ben, rated=False)
    act(ben, Accept(seeking(ann).pk))
    wait(clock, 20)
    assert Survey().seeks == [own]


def test_a_computer_game_goes_on_until_both_have_said_yes(clock, ann, ben):
    game = computer_game(ann)
    seeking(ann), seeking(ben)
    round_with_pages()
    say_yes(ann)
    offers.withdraw(ben)
    round_with_pages()
    assert current_match(ann) == game
    resign(game, 0)
    assert [seek.player for seek in round_with_pages().seeks] == [ann]


def test_a_yes_does_not_end_a_computer_game_that_began_after_it(clock, asked, ann, ben):
    say_yes(ann)
    clock.advance(4000)  # The game is made with its countdown behind it.
    game = computer_game(ann)
    say_yes(ben)
    assert current_match(ann) == game
    assert pending_of(ann).asked


def test_only_a_page_that_asked_for_it_hears_challenges_at_the_computer(ann, ben):
    computer_game(ann)
    offer = challenging(ben, ann, lasting=False)
    survey = run_round({"page"}, {ann.pk})
    assert survey.state_for(ann.pk, "page").challenges == []
    assert survey.state_for(ben.pk, "page").offer.status == "playing"
    with refused("cannot_play"):
        act(ann, Accept(offer.pk), lasting=False)

    assert round_with_pages().state_for(ben.pk, "page").offer.status == "waiting"
    act(ann, Accept(state_of(ann).challenges[0].id))
    say_yes(ann)
    assert current_match(ann) == current_match(ben) is not None


def test_a_crowd_is_asked_only_as_fast_as_its_games_can_start(monkeypatch, clock):
    monkeypatch.setattr(pacing, "MOST_STARTING", 2)
    for _ in range(6):
        seeking(new_player())
    round_with_pages()
    assert round_with_pages().is_busy
    assert Confirmation.objects.count() == 4
    wait(clock, 3)
    assert Confirmation.objects.count() == 6
    assert not Match.objects.exists()


def test_a_clock_that_is_set_back_holds_nobody_for_that_long(clock, asked, ann):
    clock.advance(-3_600_000)
    round_with_pages()
    assert pending_of(ann).seconds == 20


def test_an_idle_members_round_costs_three_queries(django_assert_num_queries, ann):
    with django_assert_num_queries(3):  # The offers, the games and the sets.
        run_round({"page"}, {ann.pk}, {ann.pk}).state_for(ann.pk, "page", lasting=True)
