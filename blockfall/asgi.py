"""The one call that a site's `asgi.py` needs. This can be imported before Django is set up."""

from typing import Any


def with_blockfall(application: Any, *, tasks: bool | None = None) -> Any:
    """The site's ASGI application, with the app's sockets and heartbeat.

    `tasks` says whether the app's periodic tasks run in this process. By default they do, unless
    the site's own Celery has them in its schedule.
    """
    from blockfall.serving.wrapper import Wrapper  # It needs the models.

    return Wrapper(application, tasks)
