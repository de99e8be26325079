import json
from random import Random
from zlib import crc32

import pytest

from bench import sparring
from blockfall.bots.strengths import STRENGTHS

# Of a seeded game against itself, as played by the code of release 0.1.0.
EVENTS_AND_CHECKSUM = {
    "beginner": (176, 875096624),
    "easy": (238, 3545422367),
    "medium": (214, 2857480717),
    "hard": (92, 650750797),
    "expert": (306, 3619651610),
}


@pytest.mark.parametrize("name", EVENTS_AND_CHECKSUM)
def test_it_makes_the_same_moves_at_the_same_times(name):
    game = sparring.play([sparring.planner(STRENGTHS[name])] * 2, Random(name), pieces=120)
    events = sparring.record_of(game)["events"]
    assert (len(events), crc32(json.dumps(events).encode())) == EVENTS_AND_CHECKSUM[name]
