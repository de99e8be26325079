"""Every act that staff have, with its words."""

from datetime import date, datetime, time, timedelta

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blockfall import clock
from blockfall.models import Match, Player
from blockfall.models.player import NAME_LENGTH
from blockfall.players import renaming
from blockfall.staff import moderation, reports
from blockfall.staff.admin.acts import Act, ReasonForm

LONGEST_SUSPENSION = timedelta(days=36_525)


class SuspensionForm(ReasonForm):
    until = forms.DateField(
        label=_("End date"),
        help_text=_("The player can play again from the start of this day."),
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
    )

    def clean_until(self) -> datetime:
        day: date = self.cleaned_data["until"]
        today = timezone.localdate(clock.now())
        if not today < day <= today + LONGEST_SUSPENSION:
            raise forms.ValidationError(_("Choose a day from tomorrow to a hundred years ahead."))
        return timezone.make_aware(datetime.combine(day, time.min))


class RenamingForm(ReasonForm):
    name = forms.CharField(label=_("New name"), max_length=NAME_LENGTH)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            renaming.check(self.objects[0], name)
        except renaming.RenameError as error:
            raise forms.ValidationError(str(error)) from None
        return name


def _can_be_annulled(match: Match) -> bool:
    if match.annulled and match.outcome and match.outcome.reason.has_result:
        return not match.audit_entries.standing_annulments().exists()
    return match.has_stakes


def _can_be_restored(match: Match) -> bool:
    return match.annulled and not match.seats.filter(player__is_cheat=True).exists()


def _is_person_or_bot(player: Player) -> bool:
    return player.kind != Player.Kind.COMPUTER


ANNUL = Act(
    name="annul",
    label=_("Annul"),
    consequences=_(
        "The game stops counting, and all ratings are worked out again without it. Its result "
        "and replay stay. It counts again only if staff undo this."
    ),
    done=_("Annulled: %(names)s. Ratings follow in a moment."),
    permission="blockfall.annul_match",
    perform=moderation.annul,
    fits=_can_be_annulled,
)

ON_MATCHES = (
    Act(
        name="stop",
        label=_("Stop the game"),
        consequences=_(
            "The game ends at once on both screens, with no result and no change of rating. "
            "This cannot be undone."
        ),
        done=_("Stopped: %(names)s."),
        permission="blockfall.stop_match",
        perform=moderation.stop,
        fits=lambda match: not match.is_finished,
    ),
    ANNUL,
    Act(
        name="restore",
        label=_("Undo the annulment"),
        consequences=_("The game counts again, and everyone's rating is recomputed with it."),
        done=_("Counting again: %(names)s. Ratings follow in a moment."),
        permission="blockfall.annul_match",
        perform=moderation.restore,
        fits=_can_be_restored,
    ),
)

STRIKE = Act(
    name="strike",
    label=_("Strike the run"),
    consequences=_(
        "The run leaves every table, and the player's next best takes its place. Its page and "
        "replay stay. This can be undone."
    ),
    done=_("Struck: %(names)s."),
    permission="blockfall.strike_run",
    perform=moderation.strike,
    fits=lambda run: not run.is_struck,
)

ON_RUNS = (
    STRIKE,
    Act(
        name="unstrike",
        label=_("Restore the run"),
        consequences=_("The run counts again, on every table where it is the player's best."),
        done=_("Counting again: %(names)s."),
        permission="blockfall.strike_run",
        perform=moderation.unstrike,
        fits=lambda run: run.is_struck,
    ),
)

ON_PLAYERS = (
    Act(
        name="suspend",
        label=_("Suspend from play"),
        consequences=_(
            "The player can still log in and watch, but not play. A live match is resigned, and a "
            "seek or challenge is withdrawn. This takes the place of an earlier suspension."
        ),
        done=_("Suspended: %(names)s."),
        permission="blockfall.suspend_player",
        perform=moderation.suspend,
        fits=_is_person_or_bot,
        form=SuspensionForm,
    ),
    Act(
        name="reinstate",
        label=_("Lift the suspension"),
        consequences=_("The player can play again at once."),
        done=_("Free to play again: %(names)s."),
        permission="blockfall.suspend_player",
        perform=moderation.reinstate,
        fits=lambda player: player.is_suspended,
    ),
    Act(
        name="mark_cheat",
        label=_("Mark as a cheat"),
        consequences=_(
            "All the player's rated games are annulled, and a live one is stopped. They leave the "
            "leaderboard and can play only casual games. The mark shows on their profile. Their "
            "opponents are told of it, but not your reason. This can be undone."
        ),
        done=_("Marked as a cheat: %(names)s. Ratings follow in a moment."),
        permission="blockfall.mark_cheat",
        perform=moderation.mark_cheat,
        fits=lambda player: _is_person_or_bot(player) and not player.is_cheat,
    ),
    Act(
        name="clear_cheat",
        label=_("Lift the cheat mark"),
        consequences=_(
            "The player's rated games count again, but for those that were annulled in their own "
            "right or played against another cheat."
        ),
        done=_("No longer marked: %(names)s. Ratings follow in a moment."),
        permission="blockfall.mark_cheat",
        perform=moderation.clear_cheat,
        fits=lambda player: player.is_cheat,
    ),
    Act(
        name="rename",
        label=_("Rename"),
        consequences=_(
            "The new name shows everywhere at once, in past games and their records too. Where "
            "members log in by name, it is also the new login."
        ),
        done=_("Renamed to %(names)s."),
        permission="blockfall.rename_player",
        perform=moderation.rename,
        fits=lambda player: _is_person_or_bot(player) and not player.closed_at,
        form=RenamingForm,
        is_for_lists=False,
    ),
)

ON_REPORTS = (
    Act(
        name="close",
        label=_("Close the case"),
        consequences=_(
            "The case leaves the queue, and a reporter sees your reason as the answer. Closing "
            "punishes nobody."
        ),
        done=_("Closed: %(names)s."),
        permission="blockfall.close_report",
        perform=reports.close,
        fits=lambda report: report.is_open,
    ),
)
