"""Gives each finished match its cause, where what was stored at the time shows it."""

from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef

TIME_TO_RETURN = timedelta(seconds=7)  # An outage lasted this much longer for an absent player.
TIME_TO_CLOSE = timedelta(seconds=2)  # Closing resigned and then closed, in one request.


def name_causes(apps: Any, schema_editor: Any) -> None:
    matches, seats, entries, outages = (
        apps.get_model("blockfall", name).objects.using(schema_editor.connection.alias)
        for name in ("Match", "Seat", "AuditEntry", "Outage")
    )
    end = OuterRef("ended_at")
    during = entries.filter(created_at__gte=OuterRef("created_at"), created_at__lte=end)
    marked = during.filter(action="mark_cheat", player__seats__match=OuterRef("pk"))
    stopped = entries.filter(action="stop", match=OuterRef("pk"))
    down = outages.filter(began_at__lt=end, ended_at__gte=end - TIME_TO_RETURN)
    suspended = during.filter(
        action="suspend", player__seats__match=OuterRef("pk"), player__seats__score=0
    )
    closed = seats.filter(
        match=OuterRef("pk"),
        score=0,
        player__closed_at__lte=F("match__ended_at") + TIME_TO_CLOSE,
    )

    void = matches.filter(reason="void", cause="")
    void.filter(Exists(stopped)).update(cause="staff")
    void.filter(Exists(marked), rated=True).update(cause="staff")
    void.filter(Exists(down)).update(cause="outage")
    resigned = matches.filter(reason="resignation", cause="")
    resigned.filter(Exists(suspended)).update(cause="suspension")
    resigned.filter(Exists(closed)).update(cause="closed_account")


class Migration(migrations.Migration):
    dependencies = [("blockfall", "0004_causes_holds_and_renames")]

    operations = [migrations.RunPython(name_causes, migrations.RunPython.noop)]
