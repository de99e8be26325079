from celery import Celery


def make_app() -> Celery:
    made = Celery("blockfall", set_as_current=False)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.autodiscover_tasks()
    return made


app = make_app()
app.set_default()
