import pytest

from blockfall import clock as site_clock
from blockfall.computer import seating
from blockfall.lobby import blocks, invites, no_shows, offers, rematches
from blockfall.lobby.survey import Survey
from blockfall.lobby.upkeep import run_round
from blockfall.models import Block, Match, Offer, Player
from blockfall.players import closing
from blockfall.sockets import presence
from tests.lobby.scenes import (
    accept,
    challenge,
    challenging,
    invite,
    join,
    no_show,
    offer_rematch,
    player_with,
    refused,
    resign,
    seeking,
)
from tests.support.matches import new_match, new_player, players_of, resigned_match

pytestmark = pytest.mark.django_db
MINUTE = 60_000


@pytest.fixture(autouse=True)
def _still(clock):
    clock.freeze()


def state_of(player):
    return Survey().state_for(player.pk, "page")


class TestOneOffer:
    def test_the_same_seek_from_another_tab_keeps_its_place(self, ann):
        first = seeking(ann, socket="one")
        again = seeking(ann, socket="two")
        assert (again.pk, again.socket) == (first.pk, "two")
        offers.withdraw(ann, "one")
        assert Offer.objects.exists()
        offers.withdraw(ann, "two")
        assert not Offer.objects.exists()

    def test_another_offer_replaces_it_but_a_refused_one_does_not(self, ann, ben):
        seeking(ann)
        with refused("no_such_player"):
            challenge(ann, "nobody\0", rated=False)
        challenging(ann, ben)  # He is away, so it waits.
        assert state_of(ann).offer.kind == "seek"
        presence.Register().write({ben.pk})
        challenging(ann, ben)
        assert Offer.objects.get().kind == "challenge"

    def test_taking_a_seek_ends_ones_own(self, ann, ben):
        seeking(ben, rated=False)
        accept(ben, seeking(ann).pk)
        assert not Offer.objects.open().exists()

    def test_a_player_in_a_game_can_neither_offer_nor_take(self, ann, ben):
        new_match(ann)
        with refused("cannot_play"):
            seeking(ann)
        with refused("cannot_play"):
            accept(ann, seeking(ben).pk)

    def test_nobody_takes_their_own_or_an_expired_seek(self, clock, ann, ben):
        seek = seeking(ann)
        with refused("gone"):
            accept(ann, seek.pk)
        clock.advance(8000)
        with refused("gone"):
            accept(ben, seek.pk)


class TestChallenges:
    def test_only_its_addressee_hears_and_answers_it(self, ann, ben):
        challenge(ann, f" {ben.name.upper()} ", rated=True)
        (heard,) = state_of(ben).challenges
        stranger = new_player()
        assert state_of(stranger).challenges == []
        offers.decline(stranger, heard.id)
        with refused("gone"):
            accept(stranger, heard.id)
        match = accept(ben, heard.id)
        assert (match.rated, players_of(match)) == (True, [ann, ben])

    def test_a_declined_one_says_so_and_cannot_be_taken(self, ann, ben):
        offer = challenging(ann, ben)
        offers.decline(ben, offer.pk)
        assert state_of(ann).offer.status == "declined"
        assert state_of(ben).challenges == []
        with refused("gone"):
            accept(ben, offer.pk)

    def test_two_that_cross_make_a_match_only_on_the_same_terms(self, ann, ben):
        challenging(ann, ben, rated=True)
        assert challenge(ben, ann.name, rated=False) is None
        assert challenge(ben, ann.name, rated=True).rated

    def test_the_challenger_learns_where_the_other_is(self, clock, ann, ben):
        challenging(ann, ben)
        clock.advance(2000)
        assert state_of(ann).offer.status == "away"
        run_round({"page"}, {ben.pk})
        assert state_of(ann).offer.status == "waiting"
        match = new_match(ben)
        assert state_of(ann).offer.status == "playing"
        assert state_of(ben).challenges == []
        resign(match, 0)
        assert len(state_of(ben).challenges) == 1

    def test_the_limit_counts_an_hour_and_no_double_clicks(self, settings, clock, ann, ben):
        settings.BLOCKFALL = {**settings.BLOCKFALL, "CHALLENGES_AN_HOUR": 2}
        for _ in range(2):
            challenging(ann, ben), challenging(ann, ben)
            offers.cancel(ann)
        clock.advance(60 * MINUTE - 1)
        with refused("too_many"):
            challenging(ann, ben)
        seeking(ann)
        offers.cancel(ann)
        clock.advance(1)
        assert challenging(ann, ben).opponent == ben

    def test_whom_one_cannot_challenge(self, ann):
        cheat, bot = player_with(is_cheat=True), player_with(kind=Player.Kind.BOT)
        for other in (ann, cheat, bot, seating.player_at("beginner")):
            with refused("unavailable"):
                challenging(ann, other, rated=True)
        with refused("no_such_player"):
            challenging(ann, player_with(closed_at=site_clock.now()))

    def test_a_bot_plays_by_casual_challenge_alone(self, ann):
        bot = player_with(kind=Player.Kind.BOT)
        for rated in (True, False):
            with refused("cannot_play"):
                seeking(bot, rated)
            with refused("cannot_play"):
                accept(bot, seeking(ann, rated).pk)
        assert not accept(bot, challenging(ann, bot).pk).rated


class TestBlocks:
    def test_it_bars_every_way_to_meet_in_both_directions(self, ann, ben):
        played = resigned_match(ann, ben)
        blocks.block(ann, ben)
        for attempt in (
            lambda: challenging(ann, ben),
            lambda: offer_rematch(ann, played.pk),
            lambda: accept(ann, seeking(ben).pk),
            lambda: join(ann, code_of(ben)),
            lambda: offers.cancel(ben) or accept(ann, challenging(ben, ann).pk),
        ):
            with refused("unavailable"):
                attempt()
        with refused("gone"):
            accept(ben, seeking(ann).pk)
        assert offer_rematch(ben, played.pk) is None
        assert join(ben, code_of(ann)).is_withheld
        assert state_of(ann).challenges == []

    def test_it_declines_a_waiting_challenge(self, ann, ben):
        challenging(ben, ann)
        blocks.block(ann, ben)
        assert state_of(ben).offer.status == "declined"

    def test_closing_an_account_leaves_nothing(self, django_capture_on_commit_callbacks, ann, ben):
        blocks.block(ann, ben), blocks.block(ben, ann), seeking(ann)
        with django_capture_on_commit_callbacks(execute=True):
            closing.close_account(ann.user)
        run_round({"page"}, set())
        assert not Block.objects.exists()
        assert not Offer.objects.exists()


def code_of(player, rated=False):
    invite(player, rated=rated)
    return state_of(player).offer.code


class TestInvitations:
    def test_only_the_link_takes_it(self, ann, ben):
        code = code_of(ann, rated=True)
        assert Survey().seeks == []
        with refused("gone"):
            accept(ben, Offer.objects.get().pk)
        assert join(ben, code).rated

    def test_while_its_sender_is_away_it_challenges_them(self, ann, ben):
        code = code_of(ann)
        offers.withdraw(ann)
        assert join(ben, code) is None
        assert [each.name for each in state_of(ann).challenges] == [ben.name]

    def test_it_is_the_same_link_until_a_match_and_then_takes_no_later_one(self, ann, ben):
        code = code_of(ann)
        offers.withdraw(ann)
        assert code_of(ann) == code
        resign(join(ben, code), 0)
        assert code_of(ann) != code
        assert join(ben, code) is None

    def test_a_changed_code_is_none(self, ann):
        code = code_of(ann)
        for wrong in (code[:-1], code.replace("c", "r", 1), f"1{code}", "", "\0", "9" * 200):
            assert invites.read(wrong) is None


class TestRematches:
    def rematch(self, match):
        first, second = players_of(match)
        assert offer_rematch(second, match.pk) is None
        return offer_rematch(first, match.pk)

    @pytest.mark.parametrize("rated", [True, False])
    def test_it_has_the_same_terms_and_a_new_seed(self, ann, ben, rated):
        match = resigned_match(ann, ben, rated=rated)
        again = self.rematch(match)
        assert (again.rated, again.rematch_of) == (rated, match)
        assert again.seed != match.seed
        resign(again, 0)
        with refused("gone"):
            offer_rematch(ann, match.pk)

    def test_only_the_players_of_a_finished_game_have_one(self, ann):
        for match in (resigned_match(), new_match(ann)):
            with refused("gone"):
                offer_rematch(ann, match.pk)

    def test_the_score_runs_along_the_chain_alone(self, django_assert_num_queries, ann, ben):
        resigned_match(ben, ann)
        chain = [resigned_match(ann, ben)]
        resigned_match(ben, ann)
        for loser in (ben, ann, ben):
            match = self.rematch(chain[-1])
            chain.append(resign(match, players_of(match).index(loser)))
        with django_assert_num_queries(1):
            assert rematches.running_score(chain[3], ann) == (3, 1)
        assert rematches.running_score(chain[1], ben) == (0, 2)
        Match.objects.filter(pk=chain[1].pk).update(annulled=True)
        assert rematches.running_score(self.rematch(chain[3]), ann) == (2, 1)

    def test_the_computer_accepts_at_once(self, clock, ann):
        seating.beat()
        match = resign(seating.start(ann, "beginner"), 0)
        again = resign(offer_rematch(ann, match.pk), 0)
        assert (again.rematch_of, players_of(again)) == (match, players_of(match))
        clock.advance(MINUTE)
        with refused("cannot_play"):
            offer_rematch(ann, again.pk)


class TestNoShows:
    def test_the_wait_grows(self, ann):
        waits = []
        for _ in range(8):
            no_show(ann)
            wait = no_shows.wait_for(ann)
            waits.append((wait.until - site_clock.now()).total_seconds() / 60 if wait else 0)
        assert waits == [0, 2, 4, 8, 16, 32, 60, 60]

    def test_it_is_explained_and_ends_on_time(self, clock, ann, ben):
        no_show(ann), no_show(ann)
        with refused("must_wait") as caught:
            seeking(ann)
        assert "in 2 of your latest games" in str(caught.value)
        assert "again in 2 minutes" in str(caught.value)
        clock.advance(2 * MINUTE - 1)
        with refused("must_wait"):
            accept(ann, seeking(ben).pk)
        clock.advance(1)
        assert seeking(ann).is_open

    def test_the_one_who_was_ready_earns_none(self, ann):
        matches = [no_show(new_player()) for _ in range(2)]
        for match in matches:
            match.seats.filter(number=1).update(player=ann)
        assert no_shows.wait_for(ann) is None

    @pytest.mark.parametrize("excuse", ["a day", "ten games", "annulled", "computer", "abandoned"])
    def test_what_does_not_count(self, clock, ann, excuse):
        first = no_show(ann, other_is_ready=excuse != "abandoned")
        if excuse == "a day":
            clock.advance(24 * 60 * MINUTE)
        elif excuse == "ten games":
            for _ in range(9):
                resigned_match(ann)
        elif excuse == "annulled":
            Match.objects.update(annulled=True)
        elif excuse == "computer":
            first.seats.filter(number=1).update(player=seating.player_at("beginner"))
        no_show(ann)
        assert no_shows.wait_for(ann) is None
