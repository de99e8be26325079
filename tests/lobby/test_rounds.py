"""A process's lobby, with pages that only note what they are shown."""

import asyncio
from dataclasses import dataclass, field

import pytest
from django.db import OperationalError

from blockfall.lobby import rounds as live
from blockfall.lobby import upkeep
from blockfall.models import Player
from tests.lobby.scenes import seeking


@dataclass(eq=False)
class Page:
    token: str
    player: Player
    locale: live.Locale = field(default_factory=lambda: live.Locale("en", "/"))
    opened_at: int = 0
    is_watching: bool = True
    is_lasting: bool = False
    is_there: bool = True
    ignores_question: bool = False
    actions: int = 0
    state: object = None
    lists: dict | None = None

    def show_state(self, state, found):
        self.state = state

    def show_lists(self, lists):
        self.lists = lists
        return True


@pytest.fixture(autouse=True)
def _still(shared_db, clock):
    clock.freeze()


def serve(pages):
    async def until_shown():
        lobby = live.Lobby()
        for page in pages:
            lobby.add(page)
        async with asyncio.timeout(60):
            while not pages[-1].lists:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        for page in pages:
            lobby.remove(page)

    asyncio.run(until_shown())


def test_many_pages_share_one_rendering_for_each_locale(ann, monkeypatch):
    monkeypatch.setattr(live, "LISTS_A_SECOND", 1)  # So they are read once, however slow the run.
    seek = seeking(ann)
    pages = [Page(f"tab{n}", ann) for n in range(300)]
    prefixed = Page("other", ann, live.Locale("de", "/club/"))
    serve([*pages, prefixed])
    assert {page.state.offer.id for page in pages} == {seek.pk}
    assert len({id(page.lists) for page in pages}) == 1
    assert f"/club/players/{ann.name}/" in prefixed.lists["waiting"]
    assert "/club/" not in pages[0].lists["waiting"]


def test_a_page_is_not_shown_what_was_read_while_it_acted(ann):
    acting, idle = Page("one", ann, actions=1), Page("two", ann)
    serve([acting, idle])
    assert acting.state is None
    assert idle.state is not None


@pytest.mark.parametrize(
    ("other_tab", "is_excused"), [({}, False), ({"actions": 1}, True), ({"is_there": False}, False)]
)
def test_an_answer_that_waits_excuses_a_member_s_silent_tab(ann, other_tab, is_excused):
    pages = [Page("hidden", ann, ignores_question=True), Page("shown", ann, **other_tab)]
    assert live._is_excused(pages, ann.pk) == is_excused


def test_the_silence_of_a_dead_page_does_not_count(ann):
    pages = [Page("dead", ann, is_there=False, ignores_question=True), Page("new", ann)]
    assert live._is_excused(pages, ann.pk)


def test_the_rounds_go_on_after_a_database_error(monkeypatch, caplog, ann):
    run_round = upkeep.run_round

    def fail_once(*arguments, **options):
        monkeypatch.setattr(upkeep, "run_round", run_round)
        raise OperationalError("restarting")

    monkeypatch.setattr(upkeep, "run_round", fail_once)
    page = Page("one", ann)
    serve([page])
    assert page.state is not None
    assert "cannot reach the database: restarting" in caplog.text
