"""A list as a CSV file in which members' text stays text."""

import csv
from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from blockfall.admin.read_only import ModelAdmin

MOST_ROWS = 20_000  # The file is made in a web process, beside live games.
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def export_action(columns: Mapping[str, Any]) -> Callable[..., HttpResponse | None]:
    """`columns` maps each heading to a field or an expression."""

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export(page: ModelAdmin, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        if rows.count() > MOST_ROWS:
            page.message_user(request, _("Choose at most %d at a time.") % MOST_ROWS, "error")
            return None
        disposition = content_disposition_header(True, f"blockfall-{page.opts.model_name}.csv")
        response = HttpResponse(
            "\N{ZERO WIDTH NO-BREAK SPACE}",  # Without it Excel misreads UTF-8.
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": disposition},
        )
        # Quoting all keeps a cell whole in a spreadsheet that splits at semicolons too.
        writer = csv.writer(response, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows(map(_cell, row) for row in rows.values_list(*columns.values()))
        return response

    return export


def _cell(value: object) -> object:
    if isinstance(value, str) and (value[:1].isspace() or value.startswith(_FORMULA_STARTS)):
        return f"'{value}"
    return value
