import os

from tests.support.deprecations import forbid_deprecations

forbid_deprecations()
SECRET_KEY = "for tests only"
ALLOWED_HOSTS = ["127.0.0.1"]
FORCE_SCRIPT_NAME = "/cercle"
STATIC_URL = "/cercle/fichiers/"
ROOT_URLCONF = "cercle.urls"
ASGI_APPLICATION = "cercle.asgi.application"
AUTH_USER_MODEL = "people.Person"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LOGIN_URL = "connexion"
LOGIN_REDIRECT_URL = "membres"
LANGUAGE_CODE = "fr"
LANGUAGES = [("fr", "Français"), ("en", "English")]

DJANGO_APPS = ("auth", "contenttypes", "messages", "sessions", "staticfiles")
INSTALLED_APPS = ["cercle", "people", "blockfall", *(f"django.contrib.{a}" for a in DJANGO_APPS)]
MIDDLEWARE = [
    "cercle.rules.strict_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"]},
}
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["CLUB_DB"]}}
CELERY_BEAT_SCHEDULE = {"newsletter": {"task": "cercle.newsletter", "schedule": 1.0}}

BLOCKFALL = {
    "PLAYER_NAME": "people.names.public_name",
    "MAY_PLAY": "cercle.rules.may_play",
    "THEME": {"scheme": "light", "accent": "#1d5fa8", "font": "inherit"},
    "CLOCK": "tests.support.clock.now_ms",
}
