"""Faults that the clock once had. Each function puts one back into the real code."""

import asyncio

from blockfall.clock import now_ms
from blockfall.live import consumer, door
from blockfall.live.timing import clock, contact, deadlines, outages
from blockfall.serving import backlog
from blockfall.sets import progress
from blockfall.sockets import inbox, limits, stopwatch
from blockfall.sockets.pools import GAMES


def blind_to_the_proxy():
    """Two players who are cut off together count as two who have left."""
    contact.went_together = lambda moments: False


def set_conceded_in_an_outage():
    progress._went_together = lambda signs: False


def unseen_garbage():
    """The attacker's clock runs on until three slow polls find the victim's process silent."""
    pass_time = clock.GameClock.pass_time

    def stand_where_it_is_noticed(self, time):
        for each in self.contacts:
            if not each.is_unchecked(self._time.awake):
                each.heard_until = time.now - self.shift
        pass_time(self, time)

    clock.GameClock.pass_time = stand_where_it_is_noticed
    contact.LOST_MS = 2500


def seat_flood():
    """Each socket has an allowance of its own, and a seat's queries hold up the moves."""

    def ask(self, query, then):
        async def job():
            then(await GAMES.run(query))

        self._queue(job)

    door.Door._ask = ask
    limits.may_take = lambda seat: True
    limits.MessageBudget.spend_as_player = _spend_own_allowance
    _parse_all_at_once()


def wait_renews_its_excuse():
    """A close within 7 s of a long pause is the site's fault, even if the pause was for a close."""
    pass_time, seat_given_up = clock.GameClock.pass_time, clock.GameClock.seat_given_up

    def note_long_pauses(self, time):
        shift = self.shift
        pass_time(self, time)
        self.pause = (getattr(self, "pause", 0) + self.shift - shift) * (self.shift > shift)
        if self.pause >= 4000:
            self.excuses_until = time.awake + 7000

    def excuse(self, seat, *, on_purpose):
        row = seat_given_up(self, seat, on_purpose=on_purpose)
        is_excused = self._time.awake < getattr(self, "excuses_until", 0)
        return None if is_excused else row

    clock.GameClock.pass_time, clock.GameClock.seat_given_up = note_long_pauses, excuse


def ping_flood():
    limits.MessageBudget.spend_as_tab = _spend_own_allowance
    _parse_all_at_once()


def step_counts_as_time():
    stopwatch.STEP_MS = float("inf")


def step_hidden_from_a_new_room():
    """A lost player's game time is worked out from how long ago they were heard."""
    resumes_at = outages.resumes_at

    def by_age(duel, seat, row, now):
        heard = now - outages.age_of(row, now_ms())
        return resumes_at(duel, seat, row._replace(heard_in_game=heard, is_age_in_doubt=False), now)

    outages.resumes_at = by_age


def late_attempt_takes_the_seat():
    """An attempt that a page gave up takes the seat from that page's later one."""
    consumer.ATTEMPT_MARK = "0"
    dead_attempt_takes_the_seat()  # Here its close always comes at once, and would keep it out.


def shared_stall_counts_as_a_crash():
    """A process that wakes takes a game over before its neighbour has stored the pause."""
    door.WAKING_MS = 0


def blind_to_a_short_break():
    """Two players are cut off for longer than the grace, but too briefly to seem quiet."""
    clock.BREAK_MS = 10**6


def refuses_after_a_paused_countdown():
    deadlines.start_after = lambda moment, duel: None


def dead_attempt_takes_the_seat():
    """A process that wakes seats an attempt that was given up, which ends the wait for its page."""
    look_ahead = inbox.Inbox.look_ahead

    async def look_late(self, work, takes):
        await asyncio.wait([work], timeout=1)
        await look_ahead(self, work, takes)

    inbox.Inbox.look_ahead = look_late
    door._Arrival.is_given_up = property(lambda self: False, lambda self, value: None)


def _spend_own_allowance(budget, *holders):
    return None if budget._own.spend() else "MESSAGES_A_SECOND"


def _parse_all_at_once():
    backlog.Backlog.has_room_for = lambda self, size: True


BY_NAME = {
    each.__name__: each
    for each in (
        *(blind_to_the_proxy, set_conceded_in_an_outage, unseen_garbage, seat_flood),
        *(wait_renews_its_excuse, ping_flood, step_counts_as_time, late_attempt_takes_the_seat),
        *(shared_stall_counts_as_a_crash, blind_to_a_short_break),
        *(step_hidden_from_a_new_room, refuses_after_a_paused_countdown),
        dead_attempt_takes_the_seat,
    )
}
