"""Hashing and mail take long, and need no database."""

from typing import Any

from django.contrib.auth import hashers
from django.db import connection


def return_connection() -> None:
    """Give this thread's connection back to the pool. Its next query takes another."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()


class PBKDF2PasswordHasher(hashers.PBKDF2PasswordHasher):
    """Django's own, with the same hashes. Checking a password also comes through `encode`."""

    def encode(self, *args: Any, **kwargs: Any) -> str:
        return_connection()
        return super().encode(*args, **kwargs)
