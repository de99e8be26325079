"""Two real web processes with no Redis between them, and no Celery: only the database is shared."""

import pytest

from blockfall.appointments import arranging
from blockfall.clock import now
from blockfall.lobby import offers
from blockfall.matches.terms import Terms
from blockfall.models import Match, Offer
from blockfall.staff import bots
from tests.lobby.scenes import LobbySocket, resign
from tests.support.deployment import Deployment
from tests.support.matches import players_of
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def servers(shared_db, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lobby")
    with Deployment(folder, BLOCKFALL_SOCKETS_A_MEMBER=4) as deployment:
        yield deployment.web(), deployment.web()
        assert "Traceback" not in deployment.log


@pytest.fixture
def enter(servers):
    sockets = []

    def enter(player=None, server=0, **options):
        sockets.append(LobbySocket(servers[server], player, **options))
        return sockets[-1]

    yield enter
    for socket in sockets:
        socket.close()
    Offer.objects.all().delete()


def test_seekers_on_two_processes_meet_while_a_visitor_watches(clock, enter, ann, ben):
    clock.freeze()
    visitor, first, second, other_tab = enter(), enter(ann), enter(ben, 1), enter(ann, 1)
    visitor.send("watch")
    first.offer("seek", rated=True)
    visitor.expect_list("waiting", lambda html: ann.name in html)
    assert not other_tab.expect("state", lambda state: state["offer"])["offer"]["here"]

    second.send("seek", rated=True)
    match = Match.objects.get(pk=first.expect("found")["match"])
    assert second.expect("found")["match"] == match.pk
    assert players_of(match) == [ann, ben]
    other_tab.expect("state", lambda state: state["match"] == match.pk)
    visitor.expect_list("playing", lambda html: match.get_absolute_url() in html)

    resign(match, 0)
    other_tab.expect("state", lambda state: state["match"] is None)
    assert "found" not in [message["type"] for message in other_tab.heard]
    assert match.seed not in str(visitor.heard + first.heard)


def test_a_challenge_crosses_processes_and_so_does_its_answer(clock, enter, ann, ben):
    clock.freeze()
    challenger, challenged = enter(ann), enter(ben, 1)
    challenger.offer("challenge", name=ben.name, rated=False)
    heard = challenged.expect_challenge()
    assert (heard["name"], heard["rating"], heard["rated"]) == (ann.name, "1500?", False)
    challenged.send("decline", offer=heard["id"])
    challenger.expect("state", lambda state: state["offer"]["status"] == "declined")
    challenged.expect("state", lambda state: not state["challenges"])

    challenger.offer("challenge", name=ben.name, rated=False)
    challenged.send("accept", offer=challenged.expect_challenge()["id"])
    assert challenger.expect("found") == challenged.expect("found")


@pytest.mark.parametrize("is_own", [True, False])
def test_a_challenge_that_waits_already_is_named_by_the_other(clock, enter, ann, ben, is_own):
    clock.freeze()
    waiting = arranging.challenge(*(ann, ben)[:: 1 if is_own else -1], Terms(rated=False), [])
    page = enter(ann, query="?lasting=1")
    page.offer("seek", rated=True)
    page.send("challenge", name=ben.name, rated=False)
    assert list(page.expect("kept").values()) == ["kept", waiting.pk, ben.name]


def test_an_offer_ends_with_its_socket(clock, enter, ann):
    clock.freeze()
    page = enter(ann)
    page.offer("seek", rated=True)
    page.close()
    wait_for(lambda: not Offer.objects.exists())


def is_asked(state):
    return state["pending"] and state["pending"]["asked"]


def test_a_bot_takes_a_lasting_offer_once_its_maker_has_answered(clock, enter, ann, ben):
    clock.freeze()
    first = enter(ann, query="?lasting=1")
    seek = first.offer("seek", rated=True)
    first.close()
    maker, taker = enter(ann, server=1, query="?lasting=1"), enter(ben)
    taker.send("accept", offer=seek["id"])
    question = maker.expect("state", is_asked)["pending"]
    assert (question["name"], question["seconds"]) == (ben.name, 20)
    clock.advance(5000)  # The taker's yes is old by now, and its process gives another.
    taker.send("ping", id=0)
    maker.send("answer", id=question["id"], play=True)
    assert taker.expect("found") == maker.expect("found")


@pytest.mark.parametrize(("asked_after", "is_missed"), [(8000, True), (12_000, False)])
def test_a_member_who_was_asked_late_keeps_their_offer(
    clock, enter, ann, ben, asked_after, is_missed
):
    clock.freeze()
    maker, taker = enter(ann, query="?lasting=1"), enter(ben)
    taker.send("accept", offer=maker.offer("seek", rated=True)["id"])
    maker.expect("state", is_asked)
    for ms in range(0, 20_000, 4000):  # In steps that the lease outlasts.
        if ms == asked_after:
            maker.close()
            maker = enter(ann, query="?lasting=1")
            maker.expect("state", is_asked)
        maker.send("ping", id=0)
        maker.expect("pong")
        wait_for(Offer.objects.filter(leased_until__gt=now() + offers.LEASE * 0.75).exists)
        clock.advance(4000)
    assert maker.expect("state", lambda state: not state["pending"])["offer"]["missed"] == is_missed


def test_a_bot_is_told_when_the_maker_says_no(clock, enter, ann, ben):
    clock.freeze()
    maker, taker = enter(ann, query="?lasting=1"), enter(ben)
    maker.offer("challenge", name=ben.name, rated=False)
    taker.send("accept", offer=taker.expect_challenge()["id"])
    assert taker.expect("state", lambda state: state["pending"])["challenges"] == []
    maker.send("answer", id=maker.expect("state", is_asked)["pending"]["id"], play=False)
    error = taker.expect("error")
    assert (error["code"], error["request"]) == ("gone", "accept")


def test_only_a_page_that_speaks_keeps_its_lease(clock, enter, ann, ben):
    clock.freeze()
    silent, speaking = enter(ann), enter(ben)
    silent.offer("seek", rated=True)
    speaking.offer("seek", rated=False)
    clock.advance(8000)
    speaking.send("ping", id=0)
    assert wait_for(lambda: Offer.objects.open().first()).player == ben
    assert Offer.objects.open().count() == 1


@pytest.mark.parametrize(
    "text",
    [
        b"\x00",
        "[" * 2000,
        '{"type": "seek"}',
        '{"type": "seek", "rated": "yes"}',
        '{"type": "accept", "offer": 99999999999999999999999}',
        '{"type": "challenge", "name": "\\ud800", "rated": true}',
        '{"type": "place"}',
    ],
    ids=range(7),
)
def test_a_malformed_request_gets_an_error_and_loses_nothing(enter, ann, text):
    page = enter(ann)
    page.offer("invite", rated=False)
    page.connection.send(text)
    assert page.expect("error")["code"] == "malformed"
    assert Offer.objects.filter(player=ann).exists()


def test_a_refusal_names_its_request(enter, ann):
    visitor, member = enter(query="?language=../x"), enter(ann)
    visitor.send("seek", rated=True)
    assert visitor.expect("error")["code"] == "not_a_member"
    member.send("accept", offer=2**53)
    error = member.expect("error")
    assert (error["code"], error["request"]) == ("gone", "accept")


def test_a_bot_hears_and_accepts_a_challenge_with_its_token(clock, enter, ann):
    clock.freeze()
    account = bots.make_bot("tinbot")
    bot = enter(headers={"Authorization": f"Bearer {bots.issue(account)[1]}"})
    assert bot.hello["name"] == "tinbot"
    enter(ann).offer("challenge", name="tinbot", rated=False)
    bot.send("accept", offer=bot.expect_challenge()["id"])
    match_id = bot.expect("state", lambda state: state["match"])["match"]
    assert players_of(Match.objects.get(pk=match_id)) == [ann, account]


def test_idle_tabs_make_room_but_one_with_an_offer_stays(clock, enter, ann):
    clock.freeze()
    offering = enter(ann)
    offering.offer("seek", rated=True)
    oldest, _, _ = enter(ann), enter(ann), enter(ann)
    assert oldest.close_code() == 4000
    offering.send("cancel")
    offering.expect("state", lambda state: state["offer"] is None)


def test_a_killed_process_leaves_no_seek_to_be_paired_with(clock, servers, enter, ann, ben):
    clock.freeze()
    survivor = enter(ben)
    survivor.send("watch")
    seek = enter(ann, 1).offer("seek", rated=True)
    survivor.expect_list("waiting", lambda html: ann.name in html)
    servers[1].kill()
    clock.advance(8000)
    survivor.expect_list("waiting", lambda html: ann.name not in html)
    survivor.send("accept", offer=seek["id"])
    assert survivor.expect("error")["code"] == "gone"
    survivor.offer("seek", rated=True)
    assert not ben.seats.exists()
