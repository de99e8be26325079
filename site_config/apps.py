from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "site_config"

    def ready(self) -> None:
        import_module("site_config.checks")
