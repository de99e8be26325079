"""A member's choice of notifications, their mail's links, and what push needs of a browser."""

import secrets
from datetime import timedelta
from http import HTTPStatus
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from blockfall import clock
from blockfall.delivery import choices, dispatching, mail, push
from blockfall.models import Contact, Delivery, Player
from blockfall.models.delivery import Channel, Topic
from blockfall.web.zones import zone_in

CONFIRMATIONS_A_DAY = 3
LINK_LASTS = timedelta(days=3)
_WORKER = Path(__file__).parents[1] / "static/blockfall/js/delivery/worker.js"
_WITH_FORM = ["GET", "HEAD", "POST"]


def _topics(channel: Channel) -> forms.Field:
    offered = [(topic.value, topic.label) for topic in choices.TOPICS_OF[channel]]
    return forms.MultipleChoiceField(choices=offered, required=False)


def _hour(label: Any) -> forms.Field:
    hours = [(hour, f"{hour:02}:00") for hour in range(24)]
    return forms.TypedChoiceField(
        label=label, choices=hours, coerce=int, required=False, empty_value=None
    )


class ChoicesForm(forms.Form):
    push_topics = _topics(Channel.PUSH)
    mail_topics = _topics(Channel.MAIL)
    quiet_from = _hour(_("No push about waiting players from"))
    quiet_until = _hour(pgettext_lazy("a time of day", "until"))


@require_http_methods(_WITH_FORM)
@never_cache
@csrf_protect
@login_required
def notifications(request: HttpRequest) -> HttpResponse:
    player = Player.objects.for_user(request.user, publish=False)
    contact = Contact.objects.filter(player=player).first() or Contact(player=player)
    data = request.POST if request.method == "POST" else None
    form = ChoicesForm(
        data, initial={name: getattr(contact, name) for name in ChoicesForm.base_fields}
    )
    form.time_zone = zone_in(data)  # type: ignore[attr-defined]
    if form.is_valid() and not player.closed_at:
        chosen = {name: value for name, value in form.cleaned_data.items() if value is not None}
        where = {"language": translation.get_language(), "time_zone": zone_in(data)}
        Contact.objects.update_or_create(chosen | where, player=player)
        messages.success(request, _("Your choices are saved."))
        if chosen["mail_topics"] and mail.is_available():
            _ask_to_confirm(request, Player.objects.get(pk=player.pk))
        return redirect("blockfall:notifications")
    context = {
        "form": form,
        "rows": _rows(contact, request.GET.get("topic", "")),
        "channels": choices.channels(),
        "push_key": push.is_available() and push.public_key(),
        "is_subscribed": player.push_subscriptions.filter(
            pk=request.session.get(push.SESSION_KEY, 0)
        ).exists(),
        "address": mail.claimed_address(player),
        "is_address_known": bool(mail.known_address(player)),
    }
    return render(request, "blockfall/delivery/notifications.html", context)


def _rows(contact: Contact, suggested: str) -> list[tuple[Topic, list[tuple[str, bool | None]]]]:
    """For each topic and channel, whether it is ticked. None where the channel cannot carry it."""
    offered = [channel for channel, is_on in choices.channels().items() if is_on]
    chosen = {Channel.PUSH.value: contact.push_topics, Channel.MAIL.value: contact.mail_topics}

    def cell(topic: Topic, channel: str) -> bool | None:
        if topic not in choices.TOPICS_OF[Channel(channel)]:
            return None
        return topic in chosen[channel] or (topic == suggested and channel == offered[0])

    rows = [(topic, [(channel, cell(topic, channel)) for channel in offered]) for topic in Topic]
    return [row for row in rows if any(ticked is not None for _, ticked in row[1])]


def _ask_to_confirm(request: HttpRequest, player: Player) -> None:
    address = mail.claimed_address(player)
    if not address or mail.known_address(player):
        return
    asked = Delivery.objects.filter(
        kind=mail.CONFIRMATION, created_at__gt=clock.now() - dispatching.DAY
    )
    if (
        asked.filter(player=player) | asked.filter(subject__iexact=address)
    ).count() < CONFIRMATIONS_A_DAY:
        key = f"confirm-{secrets.token_hex(8)}"
        dispatching.new(Channel.MAIL, mail.CONFIRMATION, key, player=player, subject=address).save()
    messages.info(request, _("Mail starts once you follow the link that was sent to %s.") % address)


@require_safe
@never_cache
@login_required
def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    """It takes the member's login, so that nobody confirms a stranger's use of their address."""
    player = Player.objects.for_user(request.user, publish=False)
    try:
        signed = signing.loads(token, salt=mail.CONFIRM_SALT, max_age=LINK_LASTS)
    except signing.BadSignature:
        signed = None
    if signed == [player.pk, address := mail.claimed_address(player)]:
        Contact.objects.filter(player=player).update(confirmed_address=address)
        messages.success(request, _("Your address is confirmed."))
    else:
        messages.error(
            request,
            _("That link is old, or for another account. Save again to get a new one."),
        )
    return redirect("blockfall:notifications")


@require_http_methods(_WITH_FORM)
@never_cache
@csrf_exempt  # By RFC 8058 a mail service posts here with no cookie. The token is the proof.
@login_not_required
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, since scanners follow the links in a mail."""
    try:
        player_id = int(signing.Signer(salt=mail.STOP_SALT).unsign(token))
    except signing.BadSignature:
        return render(request, "blockfall/delivery/unsubscribe.html", status=HTTPStatus.NOT_FOUND)
    if request.method == "POST":
        Contact.objects.filter(player=player_id).update(mail_topics=[])
    context = {"is_valid": True, "is_done": request.method == "POST"}
    return render(request, "blockfall/delivery/unsubscribe.html", context)


@require_POST
@csrf_protect
@login_required
def subscribe(request: HttpRequest) -> HttpResponse:
    """With no endpoint, this browser is to get no more."""
    endpoint, p256dh, auth = (request.POST.get(key, "") for key in ("endpoint", "p256dh", "auth"))
    player = Player.objects.for_user(request.user, publish=False)
    if not endpoint:
        push.forget_browser(request)
    elif not push.is_available() or not push.is_known_service(endpoint):
        problem = _("This site does not know your browser's push service, so it cannot use it.")
        return JsonResponse({"error": str(problem)}, status=HTTPStatus.BAD_REQUEST)
    elif not push.are_keys(p256dh, auth):
        problem = _("Your browser's keys for push are damaged. Turn push off and on again.")
        return JsonResponse({"error": str(problem)}, status=HTTPStatus.BAD_REQUEST)
    else:
        push.subscribe(request, player, endpoint, p256dh, auth)
    return JsonResponse({})


@require_safe
@cache_control(no_cache=True)
@login_not_required
def worker(request: HttpRequest) -> HttpResponse:
    """A worker's scope is its own folder, so it cannot be a static file."""
    return HttpResponse(_WORKER.read_bytes(), content_type="text/javascript; charset=utf-8")


@require_safe
@login_not_required  # A browser asks for it without cookies.
def manifest(request: HttpRequest) -> HttpResponse:
    lobby = reverse("blockfall:lobby")
    icons = [
        {
            "src": static(f"blockfall/img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
        }
        for size in (192, 512)
    ]
    app = {"name": "Blockfall", "id": lobby, "start_url": lobby, "scope": lobby, "icons": icons}
    look = {"display": "standalone", "background_color": "#0b0c0f", "theme_color": "#0b0c0f"}
    return JsonResponse(app | look, content_type="application/manifest+json")
