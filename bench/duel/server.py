"""`manage.py serve`, with the two baselines' routes added to the same server."""

import json
import sys

import django
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.management import call_command
from django.urls import path


class Echo(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def receive(self, text_data):
        await self.send(text_data)


class Relay(AsyncWebsocketConsumer):
    """A chat room as the Channels tutorial builds one: a group, and JSON in and out.

    It uses the layer that the site ships, which is Redis's pub/sub.
    """

    async def connect(self):
        self.group = f"room{self.scope['url_route']['kwargs']['room']}"
        await self.channel_layer.group_add(self.group, self.channel_name)
        await self.accept()

    async def disconnect(self, code):
        await self.channel_layer.group_discard(self.group, self.channel_name)

    async def receive(self, text_data):
        said = json.loads(text_data)["message"]
        await self.channel_layer.group_send(self.group, {"type": "said", "message": said})

    async def said(self, event):
        await self.send(json.dumps({"message": event["message"]}))


def main():
    django.setup()
    from site_config.asgi import application

    application.application_mapping["websocket"].routes += [
        path("echo/<int:room>/", Echo.as_asgi()),
        path("relay/<int:room>/", Relay.as_asgi()),
    ]
    call_command("serve", *sys.argv[1:])


main()
