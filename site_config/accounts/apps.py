from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "site_config.accounts"

    def ready(self) -> None:
        import_module("site_config.accounts.receivers")
