"""No address, search or choice of rows gives a server error."""

from importlib import import_module

import pytest
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.urls import reverse

from tests.support.matches import new_player, resigned_match

pytestmark = pytest.mark.django_db

ODD = ["9" * 20, "-" + "9" * 20, f"1,{'9' * 20}", "9_" * 20 + "9", "9" * 5000, "a\0", "²", "("]
KEYS = ["q", "o", "p", "id", "id__in", "_to_field", "_changelist_filters", "username__regex"]
import_module(settings.ROOT_URLCONF)  # It has the last word on what the admin shows.
LISTS = {
    reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"): page
    for model, page in admin.site._registry.items()
}


@pytest.mark.slow
@pytest.mark.parametrize("address", LISTS)
def test_a_list_and_its_objects_take_anything(admin_client, address):
    resigned_match(), Group.objects.create(name="Helpers")
    page, get, post = LISTS[address], admin_client.get, admin_client.post
    actions = [*(getattr(each, "__name__", each) for each in page.actions), "delete_selected"]
    actions += [act.name for act in getattr(page, "acts", ())[:1]]
    for odd in ODD[:3] + ODD[5:6]:
        for tail in ("change", "history", "delete", "password", "verify", "reset-link"):
            target = f"{address}{odd.replace(chr(0), '%00')}/{tail}/"
            assert post(target, follow=True).status_code < 500, target
        for action in actions:
            assert post(address, {"action": action, "_selected_action": odd}).status_code < 500
        chosen = dict.fromkeys(["bot", "groups", "permissions", "name", "username"], odd)
        assert post(f"{address}add/", chosen).status_code < 500
    for key in getattr(page, "lookups", ()):
        assert [odd for odd in ODD if get(address, {key: odd}).status_code >= 500] == []
    for key in KEYS:
        assert [
            odd for odd in ODD[:1] + ODD[5:] if get(address, {key: odd}).status_code >= 500
        ] == []


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("seats__player=" + "9" * 20, "too large a number"),
        ("reason__exact=%00", "NUL"),
        ("q=" + "a+" * 1000, "at most 320 characters"),
        ("a&" * 300, "at most 250 values"),
    ],
    ids=range(4),
)
def test_a_list_says_what_it_refuses_and_only_to_staff(client, admin_client, query, words):
    address = f"/admin/blockfall/match/?{query}"
    assert words in admin_client.get(address, follow=True).text
    assert client.get(address).url.startswith("/admin/login/")


def test_a_match_is_found_as_the_site_writes_it(admin_client):
    alice, bob = new_player("alice"), new_player("bob")
    match, _ = resigned_match(alice, bob), resigned_match(alice)
    numbers = [f"{word}{match.pk}" for word in ("Match ", "match #", "Game ", "#")]
    pairs = [f"alice{word}Bob" for word in (" vs ", " VS. ", " v ", " · ", ", ", " and ", " ")]
    for term in (*numbers, *pairs, f"{match}: alice vs bob"):
        found = admin_client.get("/admin/blockfall/match/", {"q": term}).context["cl"].result_list
        assert list(found) == [match], term


def test_the_admins_own_addresses_take_anything(admin_client):
    field = "app_label=blockfall&model_name=seat&field_name=player"
    kind = ContentType.objects.get_for_model(new_player()).pk
    for address in (
        f"autocomplete/?{field}&term=%00",
        f"r/{kind}/%00/",
        f"r/{'9' * 20}/1/",
        "%00/",
    ):
        assert admin_client.get(f"/admin/{address}").status_code == 404
