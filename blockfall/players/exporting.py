"""Everything that the app stores about one member, ready for JSON. See docs/integrating.md."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model

from blockfall import clock, models
from blockfall.matches import archive
from blockfall.matches.records import record_of
from blockfall.models import Player

FORMAT = "blockfall-export/1"


class Section(NamedTuple):
    """The rows of `model` that lead to the member by `path`, with every column but `without`."""

    model: type[Model]
    path: str
    without: tuple[str, ...] = ()
    also: tuple[str, ...] = ()  # Columns of related rows.


SECTIONS = {
    "player": Section(Player, "user"),
    # The seed of a game in play would show the pieces to come. A finished game's record has it.
    "matches": Section(models.Match, "seats__player__user", ("seed",)),
    "seats": Section(models.Seat, "player__user", ("socket", "clock_offset")),
    "rating_changes": Section(models.RatingChange, "seat__player__user"),
    "sets": Section(models.MatchSet, "matches__seats__player__user"),
    "arenas_entered": Section(models.Entrant, "player__user", also=("tournament__name",)),
    "arenas_organised": Section(models.Tournament, "organiser__user"),
    "fixtures_as_first": Section(models.Fixture, "first__user"),
    "fixtures_as_second": Section(models.Fixture, "second__user"),
    "period_results": Section(
        models.PeriodResult, "player__user", also=("period__kind", "period__first_day")
    ),
    "reviews_asked": Section(models.Review, "asked_by__user", ("document",)),
    "review_totals": Section(models.SeatReview, "seat__player__user"),
    "puzzles": Section(models.Puzzle, "seat__player__user"),
    "personal_bests": Section(models.PersonalBest, "player__user"),
    "runs": Section(models.Run, "player__user"),
    "runs_begun": Section(models.Attempt, "player__user", ("ticket",)),
    "table_entries": Section(models.TableEntry, "player__user"),
    "blocks": Section(models.Block, "player__user"),
    "offers": Section(models.Offer, "player__user", ("socket",)),
    "offers_received": Section(models.Offer, "opponent__user", ("socket", "code")),
    "confirmations": Section(models.Confirmation, "player__user", ("socket",)),
    "challenges_sent": Section(models.SentChallenge, "player__user"),
    "challenges_made": Section(models.Appointment, "challenger__user", ("is_withheld",)),
    "challenges_received": Section(models.Appointment, "opponent__user", ("is_withheld",)),
    "notification_choices": Section(models.Contact, "player__user"),
    "push_subscriptions": Section(models.PushSubscription, "player__user", ("p256dh", "auth")),
    "deliveries": Section(models.Delivery, "player__user"),
    "presence": Section(models.Presence, "player__user", ("process",)),
    "reports_made": Section(models.Report, "reporter__user", ("evidence",)),
    # The evidence has other members' figures. `_rows` leaves out the reports of members.
    "flags": Section(models.Report, "suspect__user", ("reporter", "text", "evidence")),
    "notices": Section(
        models.Notice, "player__user", also=("entry__action", "entry__match", "entry__reason")
    ),
    "history": Section(models.AuditEntry, "player__user", ("actor",)),
    "acts_as_staff": Section(
        models.AuditEntry, "actor", ("player", "reason", "until", "old_name", "new_name")
    ),
    "holds": Section(models.Hold, "player__user", ("digest",)),
}

# The keys to a player or a user that no section follows, and why.
LEFT_OUT = {
    "Block.blocked": "Who has blocked the member is that player's own business.",
    "Confirmation.opponent": "It is the other player's answer. The member has a row of their own.",
    "Appointment.proposer": "They are its challenger or its opponent.",
    **dict.fromkeys(
        ("Appointment.leader", "Fixture.leader", "MatchSet.leader", "Offer.leader"),
        "They are one of its two players.",
    ),
    "Fixture.awarded_to": "They are one of its two players.",
    "Notice.other": "It is in another player's inbox.",
    "BotToken.player": "Only a bot has tokens, and a bot has no user.",
    "Computer.player": "The computer has no user.",
    "Guest.player": "A guest has no user.",
}


def export(user: AbstractBaseUser) -> dict[str, Any]:
    return _without_games(user) | {"games": [game for batch in _games(user) for game in batch]}


def as_json(user: AbstractBaseUser) -> Iterator[str]:
    """`export` as text, in pieces: the records of a keen member's games run to many megabytes."""
    yield json.dumps(_without_games(user), indent=1).removesuffix("\n}") + ',\n "games": ['
    for number, batch in enumerate(_games(user)):
        yield (",\n" if number else "\n") + ",\n".join(map(json.dumps, batch))
    yield "\n]}\n"


def _without_games(user: AbstractBaseUser) -> dict[str, Any]:
    data: dict[str, Any] = {"format": FORMAT, "exported_at": clock.now()}
    data |= {name: _rows(name, user) for name in SECTIONS}
    data["player"] = data["player"][0] if data["player"] else None
    return dict(json.loads(json.dumps(data, cls=DjangoJSONEncoder)))


def _games(user: AbstractBaseUser) -> Iterator[list[Any]]:
    if player := Player.objects.filter(user_id=user.pk).first():
        for batch in archive.batches(player):
            yield [record_of(match, list(match.seats.all()), log) for match, log in batch]


def _rows(name: str, user: AbstractBaseUser) -> list[dict[str, Any]]:
    model, path, without, also = SECTIONS[name]
    columns = {each.removeprefix("entry__").replace("__", "_"): each for each in also}
    for field in model._meta.fields:
        if field.name not in without:
            is_player = field.related_model is Player
            columns[field.name] = f"{field.name}__name" if is_player else field.name
    own = model._base_manager.filter(**{path: user.pk}).values("pk")
    found = model._base_manager.filter(pk__in=own).order_by("pk")
    if name == "flags":  # Even the game that a report is about would show who made it.
        found = found.filter(reporter=None)
    rows = [dict(zip(columns, row, strict=True)) for row in found.values_list(*columns.values())]
    if name == "notices":
        _hide_reasons_about_others(rows, user)
    return rows


def _hide_reasons_about_others(notices: list[dict[str, Any]], user: AbstractBaseUser) -> None:
    """As on the profile: a member learns that an opponent was marked as a cheat, but not why."""
    entries = models.AuditEntry.objects.filter(notices__player__user=user.pk, player__isnull=False)
    about_others = set(entries.exclude(player__user=user.pk).values_list("pk", flat=True))
    for notice in notices:
        if notice["entry"] in about_others:
            notice["reason"] = None
