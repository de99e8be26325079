"""Fuzzes the message decoder, and the judge behind it."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from blockfall.protocol import judging, requests
from blockfall.rules.duel import Duel
from blockfall.rules.errors import IllegalError
from blockfall.rules.events import Ready
from blockfall.rules.moves import legal_placements
from blockfall.rules.pieces import Pose
from tests.support.games import random_seed

DUEL = Duel.replay(random_seed(1), 0, [Ready(0, 0), Ready(0, 1)])
PLAYER = DUEL.game.players[0]
NOW = DUEL.starts_at + 500
LAWFUL = {"type": "place", "n": 0, "stack": PLAYER.stack.checksum, "piece": PLAYER.piece}
LAWFUL |= {**legal_placements(PLAYER.stack, PLAYER.piece)[0]._asdict(), "keys": 1, "seen": 0}

fuzz = settings(derandomize=True, max_examples=400, deadline=None, database=None)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@fuzz
@given(st.text(st.characters()) | anything.map(json.dumps), st.integers(0, 120))
def test_any_text_is_a_request_or_malformed(noise, place):
    lawful = json.dumps(LAWFUL)
    for text in (noise, lawful[:place] + noise + lawful[place + 1 :]):
        with suppress(requests.MalformedError):
            request = requests.decode(text)
            assert requests.decode(requests.encode(request)) == request


@fuzz
@given(st.dictionaries(st.sampled_from(sorted(LAWFUL)), st.integers(-4, 21) | anything, max_size=2))
def test_a_changed_placement_is_refused_or_really_legal(changes):
    with suppress(requests.MalformedError, IllegalError):
        request = requests.decode(json.dumps(LAWFUL | changes))
        [(entry, _)] = judging.judge(DUEL, 0, request, NOW)
        assert entry.pose in legal_placements(PLAYER.stack, PLAYER.piece)
        assert (entry.t, entry.seat, entry.piece, entry.seen) == (500, 0, PLAYER.piece, 0)


def test_the_unchanged_placement_is_accepted():
    [(entry, _)] = judging.judge(DUEL, 0, requests.decode(json.dumps(LAWFUL)), NOW)
    assert entry.pose == Pose(LAWFUL["x"], LAWFUL["y"], LAWFUL["r"])
