"""The production settings, plus the layer that the tutorial's relay runs on."""

from site_config.settings import *  # noqa: F403
from site_config.settings import REDIS_URL

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Only for making members.

if REDIS_URL:
    CHANNEL_LAYERS["relay"] = {  # noqa: F405
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # By default it would close idle sockets every 5 s, and drop messages in silence.
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 15}], "capacity": 100_000},
    }
