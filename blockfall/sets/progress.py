"""Takes a set from one game to the next. Safe to run late, twice or in parallel."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from blockfall import bus, clock
from blockfall.matches import interventions, making, seats, uptime
from blockfall.matches.eligibility import CannotMeetError, CannotPlayError
from blockfall.matches.gate import CannotCheckError, Plan, Runner
from blockfall.matches.terms import Terms
from blockfall.models import Block, Match, MatchSet, Player
from blockfall.rules.events import Reason, other
from blockfall.sets.scores import Scoreboard, scoreboard
from blockfall.sockets import presence

PAUSE = timedelta(seconds=5)
# Long enough for a reload, or a glance at another window.
TIME_TO_RETURN = timedelta(seconds=25)
# Two who go this close together may have been cut off, as when the proxy stops.
TOGETHER = timedelta(seconds=6)
TIME_FOR_BOTH = timedelta(seconds=60)


def topic(set_id: int) -> str:
    return f"set.{set_id}"


def run_round(
    set_id: int, here: Collection[int], gone: Collection[int], run: Runner = Plan.run
) -> Scoreboard | None:
    """A process's round, given the players whose pages are ready and those who have just gone."""
    match_set = MatchSet.objects.filter(pk=set_id).first()
    if match_set is None:
        return None
    board = scoreboard(match_set)
    if not match_set.ended_at and board.games[-1].is_finished:
        _note_presence(board, here, gone)
    if _end_if_due(board) or _begin_next_if_due(board, run):
        return scoreboard(MatchSet.objects.get(pk=set_id))
    return board


def end_deserted() -> None:
    """For the sets that no page follows any more."""
    playing = Match.objects.unfinished().filter(started_at__isnull=False).exclude(match_set=None)
    for match_set in MatchSet.objects.filter(ended_at=None).exclude(
        pk__in=playing.values("match_set")
    ):
        board = scoreboard(match_set)
        if not _end_if_due(board) and all(map(_is_bot, board.players)):
            _begin_next_if_due(board, Plan.run)


def concede(match_set: MatchSet, player: Player) -> bool:
    """False if the player has no such set, or a game of it is being played."""
    board = scoreboard(match_set)
    if player not in board.players:
        return False
    last = board.games[-1]
    if not last.is_finished and (last.agreed or not interventions.call_off(last)):
        return False
    return _end(board, board.players.index(player) if board.winner is None else None)


def absent(board: Scoreboard) -> list[int]:
    """The seats that the next game waits for. A bot plays whatever match it is given."""
    return [
        seat
        for seat, at in enumerate(_seen_at(board.match_set))
        if not _is_bot(board.players[seat]) and not presence.is_ready(at)
    ]


def ends_at(board: Scoreboard, away: Collection[int]) -> datetime:
    """When the set ends, unless one of these seats' players is back by then."""
    signs = [_last_sign_of(board, seat) for seat in away]
    return max(signs) + TIME_FOR_BOTH if _went_together(signs) else min(signs) + TIME_TO_RETURN


def _went_together(signs: Collection[datetime]) -> bool:
    return len(signs) > 1 and max(signs) - min(signs) <= TOGETHER


def _last_sign_of(board: Scoreboard, seat: int) -> datetime:
    """From when the seat's time to return runs. Time in which the site was down does not count."""
    last = board.games[-1]
    signs = [last.created_at, last.ended_at, last.seats.all()[seat].heard_at]
    if seen_at := _seen_at(board.match_set)[seat]:
        signs.append(seen_at + presence.READY_LASTS)
    return uptime.up_since(max(filter(None, signs)))


def _is_bot(player: Player) -> bool:
    return player.kind == Player.Kind.BOT


def _seen_at(match_set: MatchSet) -> list[datetime | None]:
    return [getattr(match_set, name) for name in MatchSet.SEEN_AT]


def _note_presence(board: Scoreboard, here: Collection[int], gone: Collection[int]) -> None:
    now, seen = clock.now(), {}
    is_one_back = any(player.pk in here for player in board.players)
    if is_one_back and _went_together([_last_sign_of(board, seat) for seat in absent(board)]):
        # Only now is it known that the site is in reach, so the other's time begins.
        gone = [player.pk for player in board.players]
    for name, player in zip(MatchSet.SEEN_AT, board.players, strict=True):
        if player.pk in here or player.pk in gone:
            seen[name] = now if player.pk in here else now - presence.READY_LASTS
            setattr(board.match_set, name, seen[name])
    if seen:
        MatchSet.objects.filter(pk=board.match_set.pk).update(**seen)


def _end_if_due(board: Scoreboard) -> bool:
    last = board.games[-1]
    if board.match_set.ended_at:
        return False
    if not last.is_finished:
        # The first game was asked for, and is forfeited like any other.
        if last.started_at or last.agreed:
            return False
        away = [seat.number for seat in last.seats.all() if not seats.holder(seat)]
        signs = [_last_sign_of(board, seat) for seat in away]
        if _went_together(signs) or seats.are_awaited(last.seats.all()):
            # Their time begins when one is back. If neither comes, the game's own clock ends it.
            _note_presence(board, (), [player.pk for player in board.players])
            return False
        return (
            _is_overdue(board, away)
            and interventions.call_off(last)
            and _end(board, _first_to_leave(board, away))
        )
    if board.winner is not None or last.reason == Reason.ABANDONED:
        return _end(board, None)
    if last.reason == Reason.FORFEIT and last.winner is not None:
        return _end(board, other(last.winner))
    away = absent(board)
    return _is_overdue(board, away) and _end(board, _first_to_leave(board, away))


def _is_overdue(board: Scoreboard, away: Collection[int]) -> bool:
    return bool(away) and ends_at(board, away) <= clock.now()


def _first_to_leave(board: Scoreboard, away: Collection[int]) -> int | None:
    """Of two who went together, neither concedes."""
    signs = {seat: _last_sign_of(board, seat) for seat in away}
    return None if _went_together(signs.values()) else min(away, key=signs.__getitem__)


def _begin_next_if_due(board: Scoreboard, run: Runner) -> bool:
    match_set, last = board.match_set, board.games[-1]
    if match_set.ended_at or not last.ended_at or absent(board):
        return False
    if abs(clock.now() - last.ended_at) < PAUSE:
        return False
    terms = Terms(
        rated=board.games[0].was_offered_as_rated,
        source=Match.Source.SET,
        rematch_of_id=last.pk,
        agreed=False,
        first_to=match_set.first_to,
        match_set_id=match_set.pk,
        tournament_id=last.tournament_id,
    )
    begin = partial(_begin_next, board, terms, last.ended_at)
    return bool(run(Plan(board.players, terms, begin)))


def _begin_next(
    board: Scoreboard, terms: Terms, due_since: datetime, refusals: list[CannotPlayError]
) -> bool:
    first, second = board.players
    try:
        if refusals:
            raise refusals[0]
        with transaction.atomic():
            if _lock_if_current(board):
                making.seat(first, second, terms)
    except CannotCheckError:
        return uptime.up_since(due_since) + TIME_TO_RETURN <= clock.now() and _end(board, None)
    except CannotPlayError as error:
        leaver = error.player
        if isinstance(error, CannotMeetError):
            block = Block.objects.between(first, second).first()
            leaver = block.player if block else leaver
        _end(board, board.players.index(leaver))
    return True


@transaction.atomic
def _end(board: Scoreboard, conceded_by: int | None) -> bool:
    if not _lock_if_current(board):
        return False
    MatchSet.objects.filter(pk=board.match_set.pk).update(
        ended_at=clock.now(), conceded_by=conceded_by
    )
    return True


def _lock_if_current(board: Scoreboard) -> bool:
    """False if another process has ended the set, or made its next game, since it was read."""
    locked = MatchSet.objects.select_for_update(no_key=True).get(pk=board.match_set.pk)
    bus.publish_on_commit(topic(locked.pk), {"kind": "changed"})
    return not locked.ended_at and locked.matches.count() == len(board.games)
