import json
import subprocess

import pytest
from django.test import Client
from django.urls import reverse

from blockfall.models import Player
from tests.support import programs
from tests.support.members import new_member

pytestmark = pytest.mark.django_db

SETTINGS_MODULE = programs.ROOT / "blockfall/static/blockfall/js/input/settings.js"


@pytest.fixture
def member(client):
    user = new_member()
    client.force_login(user)
    return user


def save(client, body):
    return client.post(reverse("blockfall:save_controls"), body, content_type="application/json")


def stored(user):
    return Player.objects.for_user(user).controls


def test_a_change_joins_what_the_account_has_and_reaches_the_page(client, member):
    assert save(client, {"das": 100, "keys": {"hold": ["KeyV"]}}).status_code == 204
    assert save(client, {"muted": True}).status_code == 204
    expected = {"das": 100, "keys": {"hold": ["KeyV"]}, "muted": True}
    assert client.get(reverse("blockfall:controls")).context["controls"] == expected


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"arr": 1.5}, "arr"),
        ({"das": True}, "das"),
        ({"gravity": 0}, "gravity"),
        ({"keys": {"teleport": ["KeyT"]}}, "keys"),
        ({"keys": {"left": ["</script>"]}}, "keys"),
        ({"keys": {"left": ["KeyA", "KeyB", "KeyC", "KeyD"]}}, "keys"),
        ({"buttons": {"left": [-1]}}, "buttons"),
        ([], "object"),
        (b'{"das": 1', "truncated"),
        (b'{"keys": {"left": ["\xff"]}}', "UTF-8"),
    ],
)
def test_bad_settings_are_refused_by_name_and_lose_nothing(client, member, body, named):
    save(client, {"das": 100})
    response = save(client, body)
    assert response.status_code == 400
    assert named in response.json()["error"]
    assert stored(member) == {"das": 100}


def test_the_server_takes_the_browsers_defaults_and_exactly_its_ranges(client, member):
    script = f"""
        import {{ defaultSettings, RANGES }} from "{SETTINGS_MODULE.as_uri()}";
        console.log(JSON.stringify([defaultSettings(), RANGES]));
    """
    output = subprocess.check_output([programs.node(), "--input-type=module", "--eval", script])
    defaults, ranges = json.loads(output)
    save(client, defaults)
    assert stored(member) == defaults
    for name, (least, most) in ranges.items():
        values = (least - 1, least, most, most + 1)
        assert [save(client, {name: value}).status_code for value in values] == [400, 204, 204, 400]


def test_a_visitor_gets_the_page_but_saves_nothing_on_the_server(client):
    assert client.get(reverse("blockfall:controls")).context["controls"] is None
    assert save(client, {"das": 100}).status_code == 403


def test_saving_needs_post_and_the_csrf_token(client, member):
    assert client.get(reverse("blockfall:save_controls")).status_code == 405
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(member)
    assert save(forged, {"das": 100}).status_code == 403
    assert stored(member) is None


def test_a_change_of_one_actions_keys_keeps_the_others_but_takes_its_key(client, member):
    save(client, {"keys": {"left": ["KeyA", "KeyQ"], "right": ["KeyD"]}})
    save(client, {"keys": {"hold": ["KeyQ"]}})
    assert stored(member) == {"keys": {"left": ["KeyA"], "right": ["KeyD"], "hold": ["KeyQ"]}}


def test_values_for_what_is_unset_replace_nothing(client, member):
    save(client, {"das": 100})
    save(client, {"arr": 5, "whereUnset": {"das": 1, "arr": 1, "volume": 1}})
    assert stored(member) == {"das": 100, "arr": 5, "volume": 1}
    assert save(client, {"whereUnset": {"das": 501}}).status_code == 400


def test_only_a_member_can_ask_for_what_is_stored(client, member):
    save(client, {"das": 100})
    assert client.get(reverse("blockfall:stored_controls")).json() == {"das": 100}
    assert Client().get(reverse("blockfall:stored_controls")).status_code == 403
