import re

import pytest
from playwright.sync_api import expect

from blockfall.computer import seating
from blockfall.matches.making import current_match
from blockfall.models import Guest, Match, Offer, Player
from tests.lobby.scenes import LobbySocket, resign
from tests.support.browser import assert_accessible
from tests.support.matches import new_player, players_of, valid_record
from tests.support.members import PASSWORD
from tests.support.waiting import wait_for

GAME = re.compile(r"/games/\d+/$")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def invite(page, *, rated=False):
    page.goto("/")
    page.get_by_label("For rating").set_checked(rated)
    press(page, "Invite by link")
    link = page.get_by_label("Invitation link")
    expect(link).to_be_visible()
    return link.input_value()


def test_a_guest_plays_a_friend_and_keeps_the_game_on_signing_up(open_page, ann):
    sender, page = open_page(ann.user), open_page(phone=True)
    page.goto(invite(sender))
    assert_accessible(page)
    press(page, "Accept the invitation")
    for each in (sender, page):
        press(each, "Ready")
    match = current_match(ann)
    expect(sender.locator('[data-part="side-1"] .badge').first).to_have_text("guest")
    press(page, "Resign")
    press(page, "Yes, resign")
    valid_record(match)

    page.get_by_role("link", name="Sign up to keep your games").click()
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Sign up")
    expect(page.get_by_role("button", name="Play rated")).to_be_visible()
    assert players_of(match) == [ann, Player.objects.get(name="newcomer")]


@pytest.mark.slow
def test_a_guest_plays_the_computer_and_can_challenge_nobody(site, open_page, ann):
    page = open_page()
    page.goto("/")
    seating.beat()
    press(page, "Play the computer")
    expect(page.get_by_role("button", name="Ready")).to_be_visible()
    match = resign(Match.objects.latest("pk"), 0)
    press(page, "Rematch")
    rematch = wait_for(lambda: Match.objects.filter(rematch_of=match).first())
    expect(page).to_have_url(re.compile(f"{rematch.get_absolute_url()}$"))
    expect(page.get_by_role("button", name="Ready")).to_be_visible()
    resign(rematch, 0)

    cookie = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    socket = LobbySocket(site.server, headers={"Cookie": cookie})
    assert socket.hello["name"] == players_of(match)[0].name
    socket.send("invite", rated=False)
    assert socket.expect("error")["code"] == "cannot_play"
    socket.send("challenge", name=ann.name, rated=False)
    assert socket.expect("error")["code"] == "cannot_play"
    socket.close()


@pytest.mark.slow
def test_a_guest_waits_for_a_sender_who_is_away(open_page, ann):
    sender, page, guests = open_page(ann.user), open_page(), Guest.objects.count()
    link = invite(sender)
    press(sender, "Cancel")
    wait_for(lambda: not Offer.objects.filter(player=ann).exists())
    page.goto(link)
    press(page, "Accept the invitation")
    expect(page.get_by_text("is not waiting on this link")).to_be_visible()
    assert Guest.objects.count() == guests
    invite(sender)
    expect(page).to_have_url(GAME)


@pytest.mark.slow
def test_a_login_carries_a_press_of_accept_but_a_link_makes_none(open_page, ann):
    sender, friend = open_page(ann.user), new_player()
    link = invite(sender, rated=True)
    bystander = open_page(new_player().user)
    bystander.goto(link)
    expect(bystander.get_by_role("button", name="Accept the invitation")).to_be_enabled()

    page = open_page()
    page.goto(link)
    page.get_by_role("link", name="I have an account").click()
    page.get_by_label("Username").fill(friend.name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password", exact=True).press("Enter")
    expect(page).to_have_url(GAME)
    assert players_of(current_match(ann)) == [ann, friend]
