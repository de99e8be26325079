from django.urls import path

from blockfall.monitoring import views

urlpatterns = [
    path("metrics", views.metrics, name="metrics"),
]
