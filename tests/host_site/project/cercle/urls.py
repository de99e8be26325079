from django.conf.urls.i18n import i18n_patterns
from django.contrib.auth.views import LoginView
from django.http import JsonResponse
from django.urls import include, path
from django.views.generic import ListView, TemplateView
from people.models import Person

members = ListView.as_view(model=Person, ordering="nickname", template_name="membres.html")

urlpatterns = i18n_patterns(
    path("", members, name="membres"),
    path("connexion/", LoginView.as_view(template_name="connexion.html"), name="connexion"),
    path("cotisation/", TemplateView.as_view(template_name="cercle.html"), name="cotisation"),
    path("jeux/", include("blockfall.urls")),
    path("jeux/api/horaires/", lambda request: JsonResponse({"mardi": "20 h"})),
)
