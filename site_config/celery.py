from celery import Celery

app = Celery("blockfall")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
