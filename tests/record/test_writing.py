from datetime import datetime, timedelta, timezone

import pytest

from blockfall.record.reading import read_event, read_record
from blockfall.record.verifying import verify_file
from blockfall.record.writing import record_json
from blockfall.rules.events import Ready
from tests.support.conformance import conformance_record
from tests.support.programs import ROOT


@pytest.mark.parametrize("name", ["valid-one-walks-away", "valid-resignation", "valid-forfeit"])
def test_a_record_is_written_as_it_was_read(name):
    document = conformance_record(name)
    record = read_record(document)
    elsewhere = timezone(timedelta(hours=-5))
    started_at = record.started_at and datetime.fromisoformat(record.started_at)
    written = record_json(
        seed=record.seed,
        commitment=record.commitment,
        names=record.names,
        started_at=started_at and started_at.astimezone(elsewhere),
        log=[Ready(5, 0), *map(read_event, record.raw_events), record.result],
        outcome=record.result,
    )
    assert written == document


def test_the_record_in_the_manual_is_valid():
    example = (ROOT / "docs/record.md").read_text().split("```json")[1].split("```")[0]
    assert verify_file(example.encode()).as_json()["valid"]
