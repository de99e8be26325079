"""One game's clock in one process.

The clock runs while all is well. Each cause for doubt sets a ceiling, which is the last game time
at which all was surely well. The clock goes back to the lowest ceiling and stands there until the
doubt is over. The time that this takes adds to the match's `shift`.

cause                                        ceiling
a job has waited too long                    when it arrived
nobody vouches for a seat                    when the site could last hear it
both players are cut off                     their last messages
garbage may not have reached its victim      just before it would rise unseen

Call `pass_time` before any other method.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from blockfall.live.timing import contact, deadlines, outages
from blockfall.live.timing.contact import Contact, Where
from blockfall.live.timing.facts import SeatRow, Stored, Time
from blockfall.rules import timing
from blockfall.rules.duel import Duel, Outage
from blockfall.rules.events import SEATS, other

# How long a job may wait for the database.
BEHIND_MS = 500
# The part of the rules' 2 s of grace that the site may use. The rest is the network's.
SITES_SHARE_MS = 1000
# An attack is safely with its victim once their process has vouched for this much later.
SHOWN_MS = 1250
# When one of two who were cut off is back, the other's page may need this long to try again.
SECOND_RETURN_MS = 10_000
# Two players can cut themselves off. A game that has stood this long in all waits no more for that.
MOST_PAUSED_MS = 300_000
# After a stall this long, a page may have taken its socket for dead. We hear of that soon after.
GIVES_UP_MS, GAVE_UP_WITHIN_MS = 5000, 1000
# If neither player spoke for this long, until this near a deadline, a break may have held them up.
BREAK_MS, NEAR_MS = 1500, 500
# For another process to store that both players were cut off, and for this one to read it.
HEARSAY_MS = 750


class Arrival(NamedTuple):
    at: int  # In game time.
    awake: int


class GameClock:
    def __init__(self, duel: Duel, stored: Stored, time: Time) -> None:
        self.duel, self.due_at = duel, duel.due_at
        self._time, self._steps_before = time, time.stepped
        self.job: Arrival | None = None
        self._stall = 0  # The length of the one that the process is in, or has just come out of.
        self._woke: int | None = None
        self._unsure_until = time.awake
        self.restore(stored)

    @property
    def now(self) -> int:
        return self._time.now - self.shift

    @property
    def paused(self) -> int:
        """The shift as clients know it. Their time runs on through a pause, and never steps."""
        return self.shift - (self._time.stepped - self._steps_before)

    @property
    def is_behind(self) -> bool:
        return self.job is not None and self._time.awake - self.job.awake > BEHIND_MS

    @property
    def is_unsure(self) -> bool:
        """A player is back from a silence, too late unless the opponent was cut off as well."""
        return self._time.awake < self._unsure_until

    # Facts.

    def restore(self, stored: Stored, down: Sequence[Outage] = ()) -> None:
        """Start from the database, as a room does until it has a player."""
        self.shift = self.stored_shift = stored.shift
        if ms := outages.set_back_by(self.duel, self.now):
            self.shift -= max([ms, *(r.heard_in_game - self.now for r in stored.seats if r.socket)])
        self._checked = awake = self._time.awake
        self._may_be_set_back = any(row.is_age_in_doubt for row in stored.seats)
        self.contacts: list[Contact] = []
        for seat, row in enumerate(stored.seats):
            heard_until = row.heard_in_game if row.socket else self.now
            each = Contact(Where.NOWHERE, heard_until, awake)
            each.read(row, heard_until, outages.age_of(row, self._time.now), awake)
            each.go_back_to(self.now)  # A pause may have been stored since the row was.
            if outages.is_lost(row, self._time.now):
                each.heard_until = outages.resumes_at(self.duel, seat, row, self.now)
                each.checked -= outages.age_of(row, self._time.now, down)
            self.contacts.append(each)
        self._stood_since: int | None = None
        self._settle()

    def pass_time(self, time: Time) -> None:
        before, self._time = self._time, time
        stalled = time.stalled - before.stalled
        self.shift += stalled + time.stepped - before.stepped
        self._stall = stalled + (self._stall if time.awake <= before.awake else 0)
        if self._stall >= GIVES_UP_MS:
            self._woke = time.awake
        if skipped := time.skipped - before.skipped:
            for each in self.contacts:
                each.skip(skipped, time.awake)
        self._settle()

    def work_on(self, job: Arrival | None) -> None:
        """The room has begun the job that arrived then, or has finished it."""
        self.job = job

    def read(self, stored: Stored, *, can_admit: bool = True) -> None:
        """The database has answered. Of two processes' clocks, the slower one counts."""
        if stored.shift != self.stored_shift:
            self._go_back_to(self._time.now - stored.shift)
        self.stored_shift, awake = stored.shift, self._time.awake
        self._checked = awake
        stood = 0 if self._stood_since is None else awake - self._stood_since
        for each, row in zip(self.contacts, stored.seats, strict=True):
            if each.where is not Where.HERE and (row.socket or can_admit):
                age = outages.age_of(row, self._time.now)
                each.read(row, self.now - (max(age - stood, 0) if row.socket else 0), age, awake)
        self._settle()

    def seat_taken(self, seat: int, before: SeatRow, *, pings: bool = False) -> None:
        """A socket of this process has the seat, whose row was `before` until then."""
        if self.contacts[seat].where is not Where.HERE and outages.is_lost(before, self._time.now):
            # They may be back before this room has missed them.
            self._go_back_to(outages.resumes_at(self.duel, seat, before, self.now))
        if self.duel.starts_at is None and not self._come() and self.now < self.duel.ready_by:
            # Both may have been cut off.
            self._go_back_to(self.duel.ready_by - outages.LEAST_FOR_READY_MS)
        if self.contacts[other(seat)].where is Where.HERE:
            self._end_silence(seat, self.now)
        now, awake = self.now, self._time.awake
        self.contacts[seat] = Contact(Where.HERE, now, awake, now, awake, pings=pings)
        self._settle()

    def seat_given_up(self, seat: int, *, on_purpose: bool) -> SeatRow | None:
        """Its socket here has closed. Gives the row to store, or None if the site is to blame."""
        each, awake = self.contacts[seat], self._time.awake
        came = each.checked
        if not each.pings:
            each.spoke_at, each.spoke = self.now, awake
        each.where, each.pings = Where.NOWHERE, False
        each.heard_until, each.checked = self.now, awake
        if on_purpose:
            each.spoke_at, each.spoke = None, awake
        elif self._woke is not None and max(came, awake - GAVE_UP_WITHIN_MS) < self._woke:
            each.where = Where.ELSEWHERE
            return None
        each.is_cut_off, each.heard_at = not on_purpose, self._time.now - (awake - each.spoke)
        return SeatRow("", each.heard_at, each.spoke_at)

    def seat_moved(self, seat: int) -> None:
        """A socket of another process has taken it over."""
        self.contacts[seat] = Contact(Where.ELSEWHERE, self.now, self._time.awake, self.now)

    def heard(self, seat: int, *, is_ping: bool) -> bool:
        """A message has come from the seat's socket here. Gives whether other rooms should know."""
        each, now = self.contacts[seat], self.now
        near = deadlines.before(now + NEAR_MS + BREAK_MS, self.duel, self.due_at)
        if near:
            self._end_silence(seat, now)
        each.spoke_at, each.spoke, each.pings = self.now, self._time.awake, each.pings or is_ping
        return bool(near)

    def heard_elsewhere(self, seat: int, at: int) -> None:
        """Another process tells of a message that came then."""
        each = self.contacts[seat]
        if each.where is Where.ELSEWHERE and self.contacts[other(seat)].where is Where.HERE:
            self._end_silence(seat, min(at, self.now))
            each.spoke_at = max(each.spoke_at or 0, min(at, self.now))

    def logged(self, duel: Duel) -> None:
        """The log has grown. An attack that its victim is told of late takes the clock back."""
        before, self.duel, self.due_at = self.duel.game.players, duel, duel.due_at
        for seat, player in enumerate(duel.game.players):
            if player.received > before[seat].received and self.contacts[seat].where is Where.HERE:
                sent_at = (duel.starts_at or 0) + player.batch_times[-1]
                if self.now - sent_at > SITES_SHARE_MS:
                    self._go_back_to(sent_at)

    # Decisions.

    def arrival(self) -> Arrival:
        return Arrival(self.now, self._time.awake)

    def stamp(self) -> int:
        """The time of a message that is read now. It is late only if it surely was."""
        now, due_at = self.now, self.due_at
        return due_at - 1 if due_at is not None and now - self._time.lag < due_at <= now else now

    def time_to_judge(self, stamp: int) -> int:
        """A stamp as it counts now. Only the process that hears a player may find them late."""
        now = min(stamp, self.now)
        if self.due_at is None or now < self.due_at:
            return now
        awaited = self._awaited()
        is_theirs = len(awaited) == 1 and self._holds_up(awaited[0])
        return self.due_at - 1 if is_theirs else now

    def start_to_wait_for(self, stamp: int) -> int | None:
        """For a move in the countdown, if its player may not have heard that it was put off."""
        is_put_off = self.shift or self._may_be_set_back
        return deadlines.start_after(min(stamp, self.now), self.duel) if is_put_off else None

    def judged_early(self, at: int, stamp: int) -> None:
        """A move counted as made at `at`, so its player's next piece has been falling since."""
        if min(stamp, self.now) - at > BEHIND_MS:
            self._go_back_to(at)

    def due_by(self) -> int | None:
        """The game time up to which deadlines have surely passed, if one has."""
        due_at, surely = self.due_at, self.now - self._time.lag
        if due_at is None or self.time_to_judge(surely) < due_at or self.is_behind:
            return None
        if any(self._holds_up(each) and each.heard_until < due_at for each in self._awaited()):
            return None
        return None if self._may_be_cut_off(due_at - SITES_SHARE_MS) else due_at

    def has_waited_too_long(self) -> bool:
        awake = self._time.awake
        if not self.is_waiting or awake - self._checked > contact.LOST_MS:
            return False  # It may be only this process that cannot see them.
        lost = [each for each in self._playing() if each.is_lost(awake)]
        if any(awake - each.checked > contact.WAIT_FOR_LOST_MS for each in lost):
            return True
        if not self._are_both_cut_off():
            return False
        waited = awake - max(each.spoke for each in self._come())
        return waited > contact.WAIT_FOR_BOTH_MS or self.paused > MOST_PAUSED_MS

    def quiet_since(self, seat: int) -> int | None:
        """For the seat's row."""
        each = self.contacts[seat]
        return each.spoke_at if each.is_quiet(self._time.awake) else None

    # The ceilings.

    def _settle(self) -> None:
        awake, ceilings = self._time.awake, []
        self.is_waiting = False
        if not (self.contacts[0].is_well(awake) and self.contacts[1].is_well(awake)):
            if self._are_both_cut_off():
                for each in self.contacts:
                    each.excused_until = awake + SECOND_RETURN_MS
            ceilings = list(self._ceilings_for_players())
            self.is_waiting = bool(ceilings)
            ceilings += self._ceilings_for_garbage()
        if self.job and self.is_behind:
            ceilings.append(self.job.at)
        self.is_standing = bool(ceilings) and min(ceilings) <= self.now
        if not self.is_standing:
            self._stood_since = None
            return
        self._stood_since = awake if self._stood_since is None else self._stood_since
        self._go_back_to(min(ceilings))

    def _ceilings_for_players(self) -> Iterator[int]:
        awake = self._time.awake
        for each in self._playing():
            is_excused = each.excused_until is not None and awake < each.excused_until
            if each.is_unchecked(awake) or (is_excused and not each.has_come):
                yield each.heard_until
            elif is_excused and each.spoke_at is not None and each.is_quiet(awake):
                yield each.spoke_at

    def _ceilings_for_garbage(self) -> Iterator[int]:
        """A logged time cannot be taken back, so none may force garbage that is not yet shown."""
        for due_at, seat in deadlines.of_garbage(self.duel) if self._is_open() else ():
            each, shown_at = self.contacts[seat], due_at - timing.OVERDUE_MS + SHOWN_MS
            if each.where is Where.ELSEWHERE and each.heard_until < shown_at:
                yield due_at - 1

    def _end_silence(self, seat: int, at: int) -> None:
        """If neither player was heard for a while, what was held up gets time to arrive."""
        for due_at, awaited in deadlines.before(at + NEAR_MS, self.duel, self.due_at):
            if not self._may_be_cut_off(min(due_at, at) - BREAK_MS):
                continue
            if awaited == [seat] and self.contacts[other(seat)].where is Where.ELSEWHERE:
                self._unsure_until = self._time.awake + HEARSAY_MS  # Their own word is no proof.
            else:
                self._go_back_to(due_at - SITES_SHARE_MS)

    def _go_back_to(self, moment: int) -> None:
        moment += outages.set_back_by(self.duel, moment)  # It may be from before such a step.
        if moment < self.now:
            self.shift += self.now - moment
            for each in self.contacts:
                each.go_back_to(moment)

    def _are_both_cut_off(self) -> bool:
        return contact.are_cut_off(self._come(), self._time.awake)

    def _may_be_cut_off(self, since: int) -> bool:
        return self._is_open() and contact.may_be_cut_off(self._come(), self._time.awake, since)

    def _is_open(self) -> bool:
        """Once a player is out the game is decided, and nothing waits."""
        return not (self.duel.outcome or self.duel.game.someone_is_out)

    def _holds_up(self, each: Contact) -> bool:
        is_given_up = each.is_lost(self._time.awake) and not self._is_open()
        return each.where is Where.ELSEWHERE and not is_given_up

    def _playing(self) -> list[Contact]:
        players = self.duel.game.players
        return [self.contacts[n] for n in SEATS if players[n].is_playing and self._is_open()]

    def _come(self) -> list[Contact]:
        return [each for each in self.contacts if each.has_come]

    def _awaited(self) -> list[Contact]:
        return [self.contacts[seat] for seat in deadlines.awaited(self.duel)]
