"""All of a player's game records, a few at a time."""

from collections import defaultdict
from collections.abc import Iterator

from blockfall.matches import lists
from blockfall.models import LogEntry, Match, Player
from blockfall.models.log_entry import Row, from_row
from blockfall.rules.events import Entry

BATCH = 20


def batches(player: Player) -> Iterator[list[tuple[Match, list[Entry]]]]:
    """Finished matches with their logs, newest first. No cursor stays open between batches."""
    before = None
    while ids := list(lists.match_ids(player=player, finished=True, before=before)[:BATCH]):
        logs = defaultdict(list)
        entries = LogEntry.objects.filter(match_id__in=ids).order_by("match_id", "seq")
        for match_id, *row in entries.values_list("match_id", *Row._fields):
            logs[match_id].append(from_row(row))
        yield [(match, logs[match.pk]) for match in lists.with_seats(ids)]
        before = ids[-1]
