"""Takes a player's request for a review. Beat looks for it, so nothing is sent from here."""

from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from blockfall import clock, metrics
from blockfall.conf import config
from blockfall.models import Match, Player, Review
from blockfall.models.review import MOST_ATTEMPTS

# So that one member cannot fill the queue ahead of everybody else.
MOST_UNFINISHED = 3


class NotReviewableError(Exception):
    """The text says why, in words fit to show."""


class TooManyReviewsError(Exception):
    """The text says why, in words fit to show."""


@transaction.atomic
def ask(match: Match, player: Player) -> None:
    """Costs the player nothing if the review is there, or on its way."""
    if not match.is_finished:
        raise NotReviewableError(_("A game can be reviewed only once it has ended."))
    if not match.started_at:
        raise NotReviewableError(_("This match ended before its start, so it has no review."))
    Player.objects.lock(player.pk)
    earlier = Review.objects.defer("document").filter(match=match).first()
    if earlier and earlier.state != "failed":
        return
    _check_limits(player)
    fresh = {"asked_by": player, "asked_at": clock.now(), "attempts": 0, "percent": 0}
    if earlier:
        Review.objects.filter(match=match, finished_at=None).update(**fresh)
    else:
        Review.objects.get_or_create(match=match, defaults=fresh)  # The opponent may be asking too.


def _check_limits(player: Player) -> None:
    today = player.reviews_asked.filter(asked_at__gt=clock.now() - timedelta(days=1))
    if today.count() >= config().REVIEWS_A_DAY:
        metrics.LIMITS_HIT.labels("REVIEWS_A_DAY").inc()
        problem = _("You have reached the limit on reviews, which is %(most)d in 24 hours.")
        raise TooManyReviewsError(problem % {"most": config().REVIEWS_A_DAY})
    if today.filter(finished_at=None, attempts__lt=MOST_ATTEMPTS).count() >= MOST_UNFINISHED:
        problem = _("You are waiting for %(most)d reviews already. Ask again when one is done.")
        raise TooManyReviewsError(problem % {"most": MOST_UNFINISHED})
