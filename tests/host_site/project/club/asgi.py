import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "club.settings")
pages = get_asgi_application()  # Sets Django up, which the next import needs.

from blockfall.routing import socket_urlpatterns, start_heartbeat  # noqa: E402

sockets = URLRouter(socket_urlpatterns("blocks/"))
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
start_heartbeat()
