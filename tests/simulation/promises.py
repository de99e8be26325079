"""What must hold after any faults, judged by what the players saw and what was done to them."""

from blockfall.matches.records import record_of
from blockfall.models import LogEntry, Match, MatchSet, Seat
from blockfall.record.verifying import Invalid, verify
from blockfall.record.writing import event_json
from blockfall.rules.events import CalledOff, Drop, Outcome, Reason
from tests.simulation.faults import SlowStore
from tests.simulation.players import Ghost

# These repeat docs/stalls.md on purpose: a change to the code's own numbers must be noticed.
GOES_BACK = 5  # The clock goes back to before a fault was noticed.
RECOVERY = 7  # For a page to give up a dead socket and open another.
SECOND_RETURN = 10
WAIT_FOR_LOST = 30
# An ending's way to the players, and a pause too short to tell from it.
SLACK = 1.5


def broken(world):
    tables = {match_id: t for t in world.tables for p in t.players for match_id in p.diaries}
    for match in Match.objects.prefetch_related("seats__player").order_by("pk"):
        log = LogEntry.objects.read(match.pk)
        world.note("log", log)
        problems = list(_of_the_record(match, log))
        if not problems and (table := tables.get(match.pk)):
            problems += _of_what_was_told(match, log, table)
            problems += _of_fairness(match, log, table)
            problems += _of_escapes(match, table)
        yield from (f"match {match.pk}: {problem}" for problem in problems)
    sets = MatchSet.objects.in_bulk()
    for table in world.tables:
        if table.set_id:
            yield from (
                f"set {table.set_id}: {each}" for each in _of_set(sets[table.set_id], table)
            )
    if stuck := Seat.objects.filter(engaged=True).count():
        yield f"{stuck} players are stuck in a match"


def _of_the_record(match, log):
    if (endings := sum(isinstance(entry, Outcome | CalledOff) for entry in log)) != 1:
        yield f"has {endings} endings"
    elif isinstance(verdict := verify(record_of(match, log=log)), Invalid):
        yield verdict.error


def _of_what_was_told(match, log, table):
    for diary in filter(None, (player.diaries.get(match.pk) for player in table.players)):
        for seq, event in diary.events.items():
            if [event_json(entry) for entry in log[seq - 1 : seq]] != [event]:
                yield f"entry {seq} is not what a player was told"
        if any(
            (end["winner"], end["reason"]) != (match.winner, match.reason) for end in diary.ends
        ):
            yield "a player was told of another ending"


def _of_fairness(match, log, table):
    """Time in which the site could not hear a player never counts against them."""
    for player in table.players:
        if not player.is_honest or _was_cut_off_alone(player):
            continue
        who = f"{type(player).__name__} {player.name}"
        if any(isinstance(entry, Drop) and entry.seat == player.seat for entry in log):
            yield f"a piece of {who} was dropped"
        if diary := player.diaries.get(match.pk):
            yield from (f"{what} for {who} at {when:.1f} s" for when, what in diary.harm)
        if match.reason == Reason.FORFEIT and match.winner != player.seat:
            yield f"{who} forfeited"
        if match.reason == Reason.ABANDONED and diary and diary.came_in_time:
            yield f"{who} is said to have abandoned it"


def _was_cut_off_alone(player):
    """With the opponent gone, nothing shows that it was not the player's own connection."""
    absences = player.table.players[1 - player.seat].absences
    cuts = [fault for fault in player.world.faults if fault.kind.cuts_players_off]
    return any(began < fault.begins + 3 for began, _ in absences for fault in cuts)


def _of_escapes(match, table):
    """Nobody can stop the clock or void a game by their own doing."""
    ended, excuses = table.world.ended[match.pk], _excuses(match, table)
    if match.reason == Reason.VOID and match.cause != "not_there":
        if not any(began < ended < until for began, until in _may_void(match, table)):
            yield f"is void at {ended:.1f} s, with no fault that allows it"
        return
    for player in table.players:
        diary = player.diaries.get(match.pk)
        if player.is_honest and diary and diary.started and match.started_at:
            stood = ended - diary.started - match.duration_ms / 1000
            if stood > (excused := _length(excuses, diary.started - 3 - GOES_BACK, ended)) + SLACK:
                yield f"its clock stood for {stood:.1f} s, of which faults excuse {excused:.1f}"
                return
    has_ghost = any(isinstance(player, Ghost) for player in table.players)
    if (
        has_ghost
        and match.reason != Reason.FORFEIT
        and not any(map(_was_cut_off_alone, table.players))
    ):
        yield f"a player who was never ready got away with {match.reason}"


def _excuses(match, table):
    spans = []
    for fault in table.world.faults:
        if fault.kind.stops_the_clock:
            more = SECOND_RETURN * fault.kind.cuts_players_off
            spans.append((fault.begins - GOES_BACK, fault.ends + RECOVERY + more))
    return spans + _waits_for_the_lost(match, table)


def _waits_for_the_lost(match, table):
    """A player whose socket the site took is waited for once, until they are seated again."""
    spans = []
    for fault in table.world.faults:
        for player in table.players if fault.kind.loses_players else ():
            seated = player.diaries[match.pk].seated if match.pk in player.diaries else []
            longest = fault.ends + WAIT_FOR_LOST + RECOVERY
            back = min([longest, *(at for at in seated if at > fault.begins + 0.5)])
            # A connection that was cut shortly before may still have looked open.
            if not any(began < fault.begins - 20 for began, _ in player.absences) or any(
                fault.begins - 2 < at < fault.ends for at in seated
            ):
                spans.append((fault.begins, back + 1))
    return spans


def _may_void(match, table):
    has_cheat = any(player.absences for player in table.players)
    for began, ended, faults in _stretches(table.world.faults):
        if ended - began > min(fault.kind.voids_after for fault in faults):
            yield began, ended + RECOVERY + WAIT_FOR_LOST
        elif (
            ended - began > 2 and (has_cheat or not match.started_at) and _is_outage(table, faults)
        ):
            yield began, ended + RECOVERY + 4  # A player without a socket may have tried to come.
    for began, ended in _waits_for_the_lost(match, table):
        if ended - began > WAIT_FOR_LOST - 2:
            yield _stalled_since(table.world, began) + WAIT_FOR_LOST - 3, ended


def _stalled_since(world, lost_at):
    """A process whose moves wait for a slow store counts as stalled before it is lost."""
    slow = [each for each in world.faults if each.kind is SlowStore and lost_at < each.ends]
    return min([lost_at, *(each.begins for each in slow)])


def _is_outage(table, faults):
    lost = sum(fault.kind.loses_players for fault in faults)
    return any(fault.kind.is_outage for fault in faults) or lost >= len(table.world.webs)


def _stretches(faults):
    """Faults that leave no time to recover between them count as one."""
    stretches = []
    for fault in (each for each in faults if each.kind.stops_the_clock):
        if stretches and fault.begins < stretches[-1][1] + RECOVERY:
            stretches[-1][1] = max(stretches[-1][1], fault.ends)
            stretches[-1][2].append(fault)
        else:
            stretches.append([fault.begins, fault.ends, [fault]])
    return stretches


def _length(spans, since, until):
    """Of their union, between two moments."""
    total = 0
    for began, ended in sorted(spans):
        began, ended = max(began, since), min(ended, until)
        if began < ended:
            total, since = total + ended - began, ended
    return total


def _of_set(match_set, table):
    if not match_set.ended_at:
        yield "never ended"
    elif match_set.conceded_by is not None:
        player = table.players[match_set.conceded_by]
        if player.is_honest and not _was_cut_off_alone(player):
            yield f"{player.name} is said to have conceded"
