import logging

from django.dispatch import receiver

from blockfall.signals import game_ended, game_started, rating_changed

news = logging.getLogger("club.news")


@receiver(game_started)
def announce_start(match, **kwargs):
    news.warning("Game %s has started", match.pk)


@receiver(game_ended)
def announce_end(match, **kwargs):
    news.warning("Game %s has ended", match.pk)


@receiver(rating_changed)
def announce_rating(player, **kwargs):
    news.warning("%s is now rated %s", player.name, player.shown_rating)
