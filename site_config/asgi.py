from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

pages = get_asgi_application()  # Sets Django up, which the next import needs.

from blockfall.routing import socket_urlpatterns, start_heartbeat  # noqa: E402
from blockfall.serving.admission import Admission  # noqa: E402

sockets = URLRouter(socket_urlpatterns())
application = ProtocolTypeRouter({"http": Admission(pages), "websocket": sockets})
start_heartbeat()
