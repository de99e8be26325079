"""A process's copy of who is here, for the pages that watch the lobby."""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from django.urls import set_script_prefix
from django.utils import translation

from blockfall.lobby import roster
from blockfall.lobby.roster import Roster, Selection
from blockfall.lobby.survey import Survey
from blockfall.protocol.lobby import Board

if TYPE_CHECKING:
    from blockfall.lobby.rounds import Edition

PART = "here"
# While nobody comes, goes or plays, only a lost notice or a new name can make the rows wrong.
KEPT_SECONDS = 15

Lists = dict[str, str]


class RosterBoard:
    """Is given the other lists, so that pages which are shown the same share one dict."""

    _roster: Roster
    _read_at: float
    _rows: dict["Edition", dict[int, str]]

    def __init__(
        self, survey: Survey, lists: Mapping["Edition", Lists], earlier: "RosterBoard | None"
    ) -> None:
        self._lists, self._rows = lists, {}
        self._assembled: dict[tuple[Edition, Selection], Lists] = {}
        statuses = roster.read_statuses(survey)
        if earlier and earlier._still_holds(statuses):
            self._roster, self._read_at = earlier._roster, earlier._read_at
            self._rows |= earlier._rows
        else:
            self._roster, self._read_at = Roster(statuses), time.monotonic()
        for edition in lists.keys() - self._rows.keys():
            set_script_prefix(edition.script_prefix)
            with translation.override(edition.language):
                self._rows[edition] = self._roster.render_rows()

    def lists_for(self, edition: "Edition", viewer_id: int | None) -> Lists:
        """Makes no query, and renders no template."""
        selection = self._roster.select_for(viewer_id)
        if (edition, selection) not in self._assembled:
            board = Board(PART, roster.assemble(selection, self._rows[edition]))
            self._assembled[edition, selection] = self._lists[edition] | {PART: board.encode()}
        return self._assembled[edition, selection]

    def _still_holds(self, statuses: dict[int, roster.Status]) -> bool:
        is_fresh = time.monotonic() - self._read_at < KEPT_SECONDS
        return is_fresh and statuses == self._roster.statuses
