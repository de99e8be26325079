import pytest
from django.urls import reverse

from tests.support.games import random_game
from tests.support.matches import new_match, played_match

pytestmark = pytest.mark.django_db


def test_pages_open(admin_client):
    live, match = new_match(), played_match(random_game(3, most_events=30))
    for name in ("match", "player", "ratingchange", "outage"):
        assert admin_client.get(reverse(f"admin:blockfall_{name}_changelist")).status_code == 200
    assert match.seed in admin_client.get(f"/admin/blockfall/match/{match.pk}/change/").text
    assert live.seed not in admin_client.get(f"/admin/blockfall/match/{live.pk}/change/").text
    assert admin_client.get("/admin/blockfall/match/?seed__startswith=a").status_code == 400
