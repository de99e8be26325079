from django.urls import reverse


def socket_path(route: str) -> str:
    """The path of one of `blockfall.routing`'s sockets, which share the pages' prefix."""
    prefix = reverse("blockfall:game", args=[0]).removesuffix("games/0/")
    return f"{prefix}ws/{route}"
