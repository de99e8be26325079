import logging

from celery import current_app
from django.apps import AppConfig

from blockfall.signals import game_ended


def tell_the_secretary(match, **kwargs):
    logging.getLogger("cercle").warning("A task would go to the Celery of %s", current_app.main)


class CercleConfig(AppConfig):
    name = "cercle"

    def ready(self):
        game_ended.connect(tell_the_secretary)
