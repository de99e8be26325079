"""`host.export`, the command and the download: all that is a member's, and nothing of others'."""

import json
from io import StringIO

import pytest
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import CommandError, call_command

from blockfall import host
from blockfall.lobby import blocks
from blockfall.matches import archive
from blockfall.models import PersonalBest, Player, Report
from blockfall.players import closing, exporting
from blockfall.record.verifying import Valid, verify
from blockfall.staff import moderation, reports
from blockfall.staff.moderation import Decision
from tests.support.matches import new_match, new_player, resigned_match
from tests.support.members import new_member

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("configure")]

# These lead to a player only through other rows.
NOT_ABOUT_A_MEMBER = {"LogEntry": "The records in `games` have every entry."}


def command(*args):
    call_command("export_member", *args, stdout=(out := StringIO()))
    return json.loads(out.getvalue())


def test_every_key_to_a_member_is_exported_or_left_out_with_a_reason():
    models = list(apps.get_app_config("blockfall").get_models())
    keys = {
        f"{model.__name__}.{field.name}"
        for model in models
        for field in (*model._meta.fields, *model._meta.many_to_many)
        if field.related_model in (Player, get_user_model())
    }
    sections = exporting.SECTIONS.values()
    followed = {f"{each.model.__name__}.{each.path.partition('__')[0]}" for each in sections}
    assert keys - followed == set(exporting.LEFT_OUT)
    assert all(exporting.LEFT_OUT.values())

    exported = {each.model for each in sections}
    hanging = {
        model.__name__
        for model in set(models) - exported
        if any(field.related_model in exported - {Player} for field in model._meta.fields)
    }
    assert hanging == set(NOT_ABOUT_A_MEMBER)


def test_it_has_more_than_games(ann, ben):
    match = resigned_match(ann, ben)
    Player.objects.filter(pk=ann.pk).update(controls={"das": 90})
    PersonalBest.objects.create(player=ann, drill="sprint", ms=61_000)
    reports.file(ann, match, "other", "My own words.", ben)
    blocks.block(ann, ben)
    host.rename(ann.user, "Annie")
    data = host.export(ann.user)
    assert json.loads(json.dumps(data)) == data
    assert (data["player"]["name"], data["player"]["controls"]) == ("Annie", {"das": 90})
    assert [type(verify(game)) for game in data["games"]] == [Valid]
    assert data["rating_changes"][0]["after"] > 1500
    assert data["personal_bests"][0]["ms"] == 61_000
    assert data["reports_made"][0]["text"] == "My own words."
    assert data["blocks"][0]["blocked"] == ben.name
    assert data["history"][0]["old_name"] == ann.name


def test_it_has_nothing_that_is_private_to_others(ann, ben):
    match, staff = resigned_match(ann, ben), new_member("secret-staff")
    blocks.block(new_player("secret-blocker"), ann)
    report = reports.file(ben, match, "cheating", "A secret complaint.", ann)
    reports.close(report, Decision(staff.pk, "A secret answer."))
    moderation.mark_cheat(ben, Decision(staff.pk, "A secret about Ben."))
    Report.objects.create(kind="pace", match=match, suspect=ann, evidence=["secret figures"])
    live = new_match(ann)
    data = host.export(ann.user)
    assert "secret" not in json.dumps(data)
    assert live.seed not in json.dumps(data)
    assert not {"socket", "clock_offset"} & data["seats"][0].keys()
    assert [flag["kind"] for flag in data["flags"]] == ["pace"]
    assert "mark_cheat" in [notice["action"] for notice in data["notices"]]
    assert "A secret about Ben." in json.dumps(host.export(ben.user))
    acts = host.export(staff)["acts_as_staff"]
    assert len(acts) == 2
    assert "secret" not in json.dumps(acts)


def test_one_who_never_played_has_nothing_and_gets_no_player():
    data = host.export(new_member())
    assert {name for name, value in data.items() if value} == {"format", "exported_at"}
    assert not Player.objects.exists()


@pytest.mark.parametrize("games", [0, 3])
def test_the_three_ways_agree_also_after_leaving(games, client, clock, monkeypatch):
    monkeypatch.setattr(archive, "BATCH", 2)
    user = new_member("ann", email="ann@example.org")
    for _ in range(games):
        resigned_match(host.player_for(user))
    closing.close_account(user)
    clock.freeze()
    assert client.get("/me/data.json").status_code == 302
    client.force_login(user)
    data = host.export(user)
    assert len(data["games"]) == games
    assert json.loads(client.get("/me/data.json").getvalue()) == data
    assert command("ann") == command("Ann@example.org") == command("--id", str(user.pk)) == data


@pytest.mark.parametrize("args", [["nobody"], ["--id", "x"], ["shared@example.org"]])
def test_the_command_takes_exactly_one_user(args):
    for _ in range(2):
        new_member(email="shared@example.org")
    with pytest.raises(CommandError, match="match"):
        command(*args)
