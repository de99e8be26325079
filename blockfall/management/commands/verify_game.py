"""Checks game records against the rules. It needs no database and no server."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from blockfall.record.files import MAX_BYTES
from blockfall.record.problems import Problem
from blockfall.record.verifying import Invalid, Valid, Verdict, verify_file

STANDARD_INPUT = "-"


class Command(BaseCommand):
    help = (
        "Check game records against the rules. Prints one JSON verdict a line, in the order of "
        "the files, and exits with status 1 unless all are valid."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="a game's record.json, or - for standard input"
        )

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        all_valid = True
        for name in files:
            verdict = _verdict(name)
            all_valid &= isinstance(verdict, Valid)
            self.stdout.write(json.dumps(verdict.as_json()))
        if not all_valid:
            sys.exit(1)


def _verdict(name: str) -> Verdict:
    enough = MAX_BYTES + 1  # To tell that a file is too large.
    if name == STANDARD_INPUT:
        return verify_file(sys.stdin.buffer.read(enough))
    try:
        with Path(name).open("rb") as file:
            content = file.read(enough)
    except OSError as error:
        return Invalid(Problem.UNREADABLE, f"{name} cannot be read: {error.strerror}.")
    return verify_file(content)
