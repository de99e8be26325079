from django.urls import reverse

from blockfall import host


def may_play(user, terms):
    if user.groups.filter(name="à jour").exists():
        return None
    return host.Refusal("Votre cotisation a expiré.", reverse("cotisation"), "Renouveler")


def strict_policy(get_response):
    def add_header(request):
        response = get_response(request)
        response["Content-Security-Policy"] = "default-src 'self'"
        return response

    return add_header
