"""Who is here, and the ways on from the end screen, with two web processes."""

import re
from datetime import UTC, timedelta

import pytest
from playwright.sync_api import expect

from blockfall import clock as site_clock
from blockfall.computer import seating
from blockfall.lobby import blocks
from blockfall.matches.making import current_match
from blockfall.models import Match, Offer
from tests.lobby.scenes import COUNT_NOTES, resign
from tests.support.browser import assert_accessible
from tests.support.matches import new_match, new_player, players_of, resigned_match, start
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow

GAME = re.compile(r"/games/\d+/$")


@pytest.fixture(scope="module")
def second_server(site):
    return site.deployment.web()


@pytest.fixture
def visit(site, second_server, visitors, clock):
    def visit(player, url="/", *, elsewhere=False, **options):
        server = second_server if elsewhere else site.server
        page = visitors.open(server.url, player and player.user, **options)
        page.add_init_script(COUNT_NOTES)
        page.goto(url)
        return page

    clock.freeze()
    yield visit
    Offer.objects.all().delete()
    for match in Match.objects.unfinished():
        resign(match, 0)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_alone_a_visitor_is_told_when_people_play(visit, ann, ben):
    evening = site_clock.now().astimezone(UTC).replace(hour=10)
    for days in range(1, 11):
        match = resigned_match(ann, ben)
        Match.objects.filter(pk=match.pk).update(created_at=evening - timedelta(days=days))
    page = visit(None, timezone_id="Asia/Tokyo")
    expect(page.locator('[data-part="usual-times"]')).to_have_text(
        re.compile(r"around 7:00\sPM . 9:00\sPM, your time")
    )


def test_those_who_are_here_keep_their_rows_and_can_be_challenged(visit, ann, ben):
    cleo, blocker = new_player("cleo"), new_player()
    blocks.block(blocker, ann)
    page = visit(ann)
    rows = page.locator("[data-player]")
    visit(blocker, "/rules/")
    other = visit(ben, "/rules/", elsewhere=True)
    expect(rows).to_contain_text([ben.name])
    third = visit(cleo, elsewhere=True)
    button(third, "Casual").click()
    expect(rows).to_have_text(
        [re.compile(f"{ben.name}.*free", re.S), re.compile("cleo.*waiting", re.S)]
    )
    expect(page.locator('[data-part="here-total"]')).to_have_text("2")
    assert_accessible(page)

    page.get_by_label("Member to challenge").fill("cl")
    expect(page.locator("datalist option")).to_have_attribute("value", "cleo")
    button(third, "Hide me").click()
    expect(rows).to_have_count(1)

    page.get_by_label("Rated challenge").check()
    button(page, f"Challenge {ben.name}").click()
    button(other, "Accept").click()
    expect(page).to_have_url(GAME)
    match = current_match(ann)
    assert match.rated
    third.get_by_role("link", name="All live games").click()
    third.get_by_role("link", name="Watch").click()
    expect(third).to_have_url(re.compile(f"{match.get_absolute_url()}$"))


def test_a_member_who_asked_is_told_of_a_seek_on_any_page(visit, ann, ben):
    page, blocker = visit(ann), new_player()
    blocks.block(blocker, ann)
    page.get_by_label("Tell me when somebody starts waiting").check()
    page.get_by_role("link", name="Rules").click()
    page.get_by_role("heading", level=1).click()
    button(visit(blocker), "Casual").click()
    wait_for(Offer.objects.exists)
    button(visit(ben, elsewhere=True), "Play rated").click()
    alerts = page.locator('[data-part="seek-alerts"]')
    expect(alerts).to_have_text(re.compile(f"{ben.name}.* is waiting for a rated game"))
    page.wait_for_function("() => window.notes > 0")
    button(page, "Join").click()
    expect(page).to_have_url(GAME)
    assert set(players_of(current_match(ann))) == {ann, ben}


def test_a_rematch_is_accepted_on_its_card_and_a_watcher_follows(visit, ann, ben):
    match, waiting = start(new_match(ann, ben)), new_player()
    url = match.get_absolute_url()
    first, second = visit(ann, url), visit(ben, url, elsewhere=True, phone=True)
    watcher = visit(None, url, elsewhere=True)
    resign(match, 0)
    expect(first.get_by_text("Nobody else is waiting")).to_be_visible()
    button(visit(waiting), "Casual").click()
    expect(first.locator('[data-part="end-seeker"]')).to_contain_text(waiting.name)
    assert_accessible(first)
    button(first, "Rematch").click()
    button(second, "Accept").click()
    again = wait_for(lambda: Match.objects.filter(rematch_of=match).first())
    for page in (first, second, watcher):
        expect(page).to_have_url(re.compile(f"{again.get_absolute_url()}$"))

    resign(again, 0)
    button(first, "New opponent").click()
    expect(first.get_by_text("Looking for a rated game")).to_be_visible()
    button(second, "Join").click()
    assert set(players_of(wait_for(lambda: current_match(ben)))) == {ben, waiting}


def test_only_a_win_against_the_computer_offers_the_next_strength(visit, ann):
    seating.beat()
    page = visit(ann)
    stronger = button(page, "Next strength: Medium")
    for loser in (0, 1):
        match = start(seating.start(ann, "easy"))
        page.goto(match.get_absolute_url())
        resign(match, loser)
        expect(page.get_by_text("Nobody else is waiting")).to_be_visible()
        expect(stronger).to_be_visible(visible=loser == 1)
    stronger.click()
    assert players_of(wait_for(lambda: current_match(ann)))[1].name == "CPU Medium"
