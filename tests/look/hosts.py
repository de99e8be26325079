"""Serves tests/look/site, and stages what its pages show."""

import json
from contextlib import contextmanager

from tests.lobby.scenes import player_with, seeking
from tests.matches.stored import stored_game
from tests.support.deployment import Deployment
from tests.support.matches import players_of, resigned_match

THEME = {"scheme": "auto", "accent": "#0d6efd", "font": "inherit"}


@contextmanager
def host_with(theme, folder):
    """The address of a running host."""
    settings = "tests.look.site.settings"
    with Deployment(folder, DJANGO_SETTINGS_MODULE=settings, LOOK_THEME=json.dumps(theme)) as host:
        yield host.serve("--no-computer").url


def add_styles(page, css, sheet="after.css"):
    """As if the host had them in the sheet that follows the app's."""
    page.route(f"**/{sheet}", lambda route: route.fulfill(body=css, content_type="text/css"))


def main_pages():
    """A member, and the paths of the main pages, by name. Freeze the clock first."""
    game = stored_game("several-batches-rise")
    member, rival = players_of(game)
    resigned_match(rival, member)
    seeking(player_with())
    plain = ("rules", "controls", "solo", "leaderboard")
    return member.user, {
        "lobby": "/",
        "rival": rival.get_absolute_url(),
        "replay": game.get_absolute_url(),
        "report": f"{game.get_absolute_url()}report/",
        **{name: f"/{name}/" for name in plain},
    }
