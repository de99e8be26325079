from django.urls import path

from blockfall.look import views

urlpatterns = [path("theme.css", views.stylesheet, name="theme")]
