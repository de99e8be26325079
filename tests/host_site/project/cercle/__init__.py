from celery import Celery

celery_app = Celery("cercle")
celery_app.config_from_object("django.conf:settings", namespace="CELERY")
