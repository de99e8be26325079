from django.urls import path

from blockfall.views import reports

urlpatterns = [path("games/<int:match_id>/report/", reports.report, name="report")]
