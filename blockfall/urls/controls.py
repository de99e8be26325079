from django.urls import path

from blockfall.views import controls

urlpatterns = [
    path("controls/", controls.page, name="controls"),
    path("controls/save/", controls.save, name="save_controls"),
]
