from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from blockfall import clock
from blockfall.models import Tournament
from blockfall.models.tournament import DESCRIPTION_LENGTH, NAME_LENGTH
from blockfall.tournaments import formats, organising
from blockfall.tournaments.changes import TournamentError
from blockfall.tournaments.organising import SETTLED_AT_START
from blockfall.web.zones import ZonedForm, local_time_field, zone_in

DEFAULT_STARTS_IN = 5
# Its members are seldom online together, and nobody joins after the start.
LEAGUE_STARTS_IN = 3 * 24 * 60
MOST_STARTS_IN = 7 * 24 * 60


def _validator(check: Callable[[Any], object]) -> Callable[[Any], None]:
    def validate(value: Any) -> None:
        try:
            check(value)
        except TournamentError as error:
            raise forms.ValidationError(str(error)) from None

    return validate


def _choice(label: Any, yes: Any, no: Any, *, default: Any) -> forms.Field:
    return forms.TypedChoiceField(
        label=label,
        choices=[("true", yes), ("false", no)][:: 1 if default else -1],
        coerce=lambda value: value == "true",
        required=False,
        empty_value=default,
    )


def _number(label: Any, choices: Iterable[tuple[int, Any]]) -> forms.Field:
    return forms.TypedChoiceField(
        label=label, choices=list(choices), coerce=int, required=False, empty_value=None
    )


def _lengths(wins: Iterable[int]) -> list[tuple[int, Any]]:
    return [
        (n, format_lazy(_("First to {wins}"), wins=n) if n else _("As the others")) for n in wins
    ]


class TournamentFields(ZonedForm):
    """`cleaned_data` has arguments of `organising.create`. Times are read in `time_zone`."""

    name = forms.CharField(
        label=pgettext_lazy("of an arena", "Name"),
        max_length=NAME_LENGTH,
        validators=[_validator(organising.check_name)],
    )
    starts_at = local_time_field(label=pgettext_lazy("of an arena", "Start"))
    minutes = forms.IntegerField(
        label=_("Length in minutes"),
        initial=organising.DEFAULT_MINUTES,
        min_value=1,
        max_value=organising.MOST_MINUTES,
    )
    first_to = _number(_("Each fixture"), _lengths(formats.FIRST_TO))
    final_first_to = _number(_("The final"), _lengths(formats.FINAL_FIRST_TO))
    meetings = _number(_("Everybody meets everybody"), [(1, _("Once")), (2, _("Twice"))])
    days_a_round = forms.IntegerField(
        label=_("Days for each round"),
        required=False,
        min_value=0,
        max_value=formats.MOST_DAYS_A_ROUND,
    )
    wait_minutes = forms.IntegerField(
        label=_("Minutes to wait for a player"),
        help_text=_("When it is played in one evening."),
        required=False,
        min_value=1,
        max_value=formats.MOST_WAIT_MINUTES,
    )
    by_lot = _choice(_("The draw"), _("By lot"), _("Seeded by rating"), default=False)
    rated = _choice(
        _("Games"), pgettext_lazy("games", "Rated"), pgettext_lazy("games", "Casual"), default=True
    )
    by_link = _choice(_("Who can join"), _("Those with its link"), _("Every member"), default=False)
    repeats_weekly = forms.BooleanField(label=_("Repeat it every week"), required=False)
    third_place = forms.BooleanField(label=_("Play a match for third place"), required=False)
    head_starts = forms.BooleanField(
        label=_("Give the lower-rated player a head start (casual games only)"), required=False
    )
    description = forms.CharField(
        label=pgettext_lazy("of a tournament", "Description"),
        help_text=_("Plain text, for a prize or the club's chat. Addresses become links."),
        required=False,
        validators=[_validator(organising.plain_description)],
        widget=forms.Textarea(attrs={"rows": 3, "maxlength": DESCRIPTION_LENGTH}),
    )

    def keep_to(self, format_name: str) -> None:
        """Leaves out the fields of other formats."""
        self.format, rules = format_name, formats.DEFAULTS[format_name]
        self._drop(formats.RULES - rules.keys())
        if format_name != Tournament.Format.ARENA:
            self._drop(["minutes", "repeats_weekly"])
        if format_name == Tournament.Format.KNOCKOUT:
            self.fields["days_a_round"].help_text = _("0 plays it all in one evening.")
        self.initial.update(self._as_shown(rules))

    def _as_shown(self, values: dict[str, Any]) -> dict[str, Any]:
        return {
            name: str(value).lower() if name in ("rated", "by_link", "by_lot") else value
            for name, value in values.items()
        }

    def _drop(self, names: Iterable[str]) -> None:
        for name in names:
            self.fields.pop(name, None)


class CreateForm(TournamentFields):
    field_order = ["name", "starts_in", "starts_at"]

    starts_in = forms.IntegerField(
        label=_("Starts in (minutes)"),
        initial=DEFAULT_STARTS_IN,
        required=False,
        min_value=0,
        max_value=MOST_STARTS_IN,
    )

    def __init__(self, data: Any, format_name: str, *, may_repeat: bool) -> None:
        super().__init__(data)
        self.time_zone = zone_in(data)
        self.fields["starts_at"].label = _("Or at a date and time")
        self.fields["starts_at"].required = self.fields["minutes"].required = False
        self.fields["starts_at"].validators.append(_validator(organising.check_start))
        if not may_repeat:
            del self.fields["repeats_weekly"]
        self.keep_to(format_name)
        if format_name == Tournament.Format.LEAGUE:
            self.initial["starts_in"] = LEAGUE_STARTS_IN

    def clean(self) -> dict[str, Any]:
        data = {key: value for key, value in self.cleaned_data.items() if value is not None}
        soon = timedelta(minutes=data.pop("starts_in", self["starts_in"].initial))
        return data | {
            "format": self.format,
            "starts_at": data.get("starts_at") or clock.now() + soon,
            "minutes": data.get("minutes") or organising.DEFAULT_MINUTES,
            "time_zone": self.time_zone,
        }


class EditFields(TournamentFields):
    """`cleaned_data` has only what was changed, so that an old form undoes nothing."""

    def show(self, tournament: Tournament) -> None:
        """Fills the form with the tournament as it is, and leaves out what can no longer change."""
        self._tournament, self.time_zone = tournament, tournament.time_zone
        self.keep_to(tournament.format)
        own = [name for name in TournamentFields.base_fields if name in self.fields]
        self.initial = self._as_shown({name: getattr(tournament, name) for name in own})
        with timezone.override(self.time_zone):
            local = timezone.make_naive(tournament.starts_at)
        self.initial["starts_at"] = local.replace(second=0, microsecond=0)
        self.fields["starts_at"].help_text = _("Time zone: %s") % self.time_zone
        added = round(tournament.extension / timedelta(minutes=1))
        if added and not tournament.has_fixtures:
            self.fields["minutes"].help_text = _("The %d minutes that were added stay.") % added
        if not tournament.by_link:
            self.fields["by_link"].help_text = _(
                "Changing it to by link makes a new link. The old one and its QR code stop working."
            )
        self._has_started = tournament.state != Tournament.State.UPCOMING
        for name in self.initial:
            self.fields[name].show_hidden_initial = True
        if self._has_started:
            self._drop(name for name in SETTLED_AT_START if name not in self.data)

    def clean(self) -> dict[str, Any]:
        unchanged = [name for name in self.initial if self._is_unchanged(name)]
        given = {key: value for key, value in self.cleaned_data.items() if value is not None}
        changes = {key: value for key, value in given.items() if key not in unchanged}
        if self._has_started:
            late = [key for key in SETTLED_AT_START if key in changes and self._differs(key)]
            self._drop(SETTLED_AT_START)
            if late:
                raise forms.ValidationError(
                    _(
                        "It began while this form was open, so its start, length and rules stay. "
                        "Nothing was saved. Save again for the rest, or extend it."
                    )
                )
        return changes

    def _is_unchanged(self, name: str) -> bool:
        return self.add_initial_prefix(name) in self.data and name not in self.changed_data

    def _differs(self, name: str) -> bool:
        return bool(self.cleaned_data[name] != getattr(self._tournament, name))

    def clean_starts_at(self) -> datetime:
        """The field has no seconds, which is no change."""
        given: datetime = self.cleaned_data["starts_at"]
        is_same = given == self._tournament.starts_at.replace(second=0, microsecond=0)
        return self._tournament.starts_at if is_same else given


class ExtendFields(forms.Form):
    minutes = forms.IntegerField(
        label=_("Minutes to add"), initial=10, min_value=1, max_value=organising.MOST_MINUTES
    )
    shown_end = forms.DateTimeField(required=False, widget=forms.HiddenInput)
