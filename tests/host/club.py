"""A site's rules of play. A user's `last_name` says how they are treated, in any process."""

import time
from pathlib import Path

from django.db import connection
from django.utils.translation import gettext_lazy

from blockfall.host import Refusal

REASON = "Your membership <b>has</b> lapsed."
RENEW = Refusal(REASON, "/renew/?a=1&b=2", "Renew your membership")
LONGEST_STALL_SECONDS = 30


def may_play(user, terms):
    match user.last_name:
        case "lapsed":
            return RENEW
        case "trial" if terms.rated:
            return gettext_lazy("Rated games are for full members.")
        case "broken":
            raise RuntimeError("The membership service is down.")
        case "bad query":
            connection.cursor().execute("SELECT * FROM no_such_table")
        case "stalled":
            _stall(Path(user.first_name))
    return None


def _stall(flag):
    """Makes the file, and waits until the test takes it away."""
    flag.touch()
    until = time.monotonic() + LONGEST_STALL_SECONDS
    while flag.exists() and time.monotonic() < until:
        time.sleep(0.02)


def treat(player, how, **fields):
    """Without a signal, as when a date passes."""
    type(player.user).objects.filter(pk=player.user_id).update(last_name=how, **fields)
    player.user.refresh_from_db()
    return player


def nickname(user):
    return f"{user.first_name} {user.last_name[:1]}."
