"""Held to the output of tetris-fumen, the library behind the common viewers."""

import json
import re
from pathlib import Path
from random import Random
from urllib.parse import quote

import msgspec
import pytest

from blockfall.practice.fumen.format import DIGITS
from blockfall.practice.fumen.reading import LONGEST, FumenError, read
from blockfall.practice.fumen.writing import write
from blockfall.practice.position import Position, without_sky
from blockfall.rules.pieces import cells

THEIRS = json.loads(Path(__file__).with_name("fumens.json").read_text())
SAMPLE = THEIRS["written"][-1]["fumen"]


@pytest.mark.parametrize("case", THEIRS["read"], ids=range(len(THEIRS["read"])))
def test_every_piece_turn_and_flag_leads_to_their_pages(case):
    pages = read(case["fumen"]).pages
    assert ["-".join(without_sky(page.rows)) for page in pages] == case["pages"]


@pytest.mark.parametrize("case", THEIRS["written"], ids=range(len(THEIRS["written"])))
def test_a_position_goes_out_as_they_write_it_and_comes_back(case):
    position = msgspec.convert(case["position"], Position)
    assert write(position) == case["fumen"]
    assert read(case["fumen"]).page(1).position == position


@pytest.mark.parametrize("case", THEIRS["quizzes"], ids=["empty hold", "full hold"])
def test_a_quiz_follows_the_pieces_that_are_placed(case):
    fumen = read(case["fumen"])
    positions = [fumen.page(n).position for n in range(1, len(case["comments"]) + 1)]
    ours = [f"#Q=[{at.hold or ''}]({at.queue[0]}){''.join(at.queue[1:])}" for at in positions]
    assert ours == case["comments"]


def test_without_a_quiz_the_queue_is_what_the_pages_place_and_full_rows_go():
    case = THEIRS["read"][0]
    assert case["pages"][0].endswith("G" * 10)
    position = read(case["fumen"]).page(1).position
    assert position.queue == ("I",)
    assert list(position.rows) == case["pages"][0].split("-")[:-1]


@pytest.mark.parametrize(
    "text",
    [
        f"  {SAMPLE}\n",
        SAMPLE.replace("?", "\n"),
        f"https://fumen.zui.jp/?{SAMPLE}",
        f"https://fumen.zui.jp/?m{SAMPLE[1:]}#english.js",
        f"https://harddrop.com/fumen/?d{SAMPLE[1:]}",
        f"https://knewjade.github.io/fumen-for-mobile/#?d={SAMPLE}&lng=en",
        f"https://example.org/?fumen={quote(SAMPLE, safe='')}",
        f"https://example.org/out?to={quote('/?fumen=' + quote(SAMPLE, safe=''), safe='')}",
        f"V{SAMPLE[1:]}",
        f'"{SAMPLE}"',
        f"```\n{SAMPLE}\n```",
        f"<https://fumen.zui.jp/?{SAMPLE}>",
        f"See [my stack](https://fumen.zui.jp/?{SAMPLE}).",
        SAMPLE.replace("?", "\N{ZERO WIDTH SPACE}"),
        SAMPLE.replace("?", "?\N{SOFT HYPHEN}\r\n"),
        f"{SAMPLE} is my stack",
        f"Try {SAMPLE}\nand tell me how it goes, please",
        f"{SAMPLE.replace('?', ' ')} - what now?",
        f"https://fumen.zui.jp/?{SAMPLE}、どうですか",
    ],
    ids=range(19),
)
def test_links_and_line_breaks_are_seen_through(text):
    assert read(text).text == SAMPLE.replace("?", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (THEIRS["21_rows"], "21 rows high, and Blockfall has only 20"),
        (SAMPLE[:-3], "cut off"),
        ("v115@", "cut off"),
        (SAMPLE.replace("?", "!"), "“!” is not a character"),
        ("v115@AAAAAAA", "do not fit"),
        ("v110@7eAA4G", "version 110"),
        ("https://tinyurl.com/abc", "not a fumen"),
        ("", "not a fumen"),
        ("v115@" + "A" * LONGEST, f"{LONGEST} characters at most"),
    ],
    ids=range(9),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(FumenError, match=cause):
        read(text).page(1)


def test_damage_never_raises_anything_else():
    rng, outcomes = Random(1), set()
    for _ in range(500):
        text = list(rng.choice(THEIRS["read"] + THEIRS["quizzes"])["fumen"])
        text[rng.randrange(5, len(text))] = rng.choice(DIGITS)
        try:
            fumen = read("".join(text))
            outcomes.add(type(fumen.page(len(fumen.pages)).position))
        except FumenError:
            outcomes.add(FumenError)
    assert outcomes == {Position, FumenError}


def test_a_last_run_that_is_too_long_is_cut_as_viewers_do():
    assert read("v115@bhI8LeAgH").page(1).position.rows == ("GGGGGGGGG.",)


def test_pages_share_their_placements_so_that_a_long_fumen_makes_few_objects():
    pages = read("v115@" + f"vh/{'Fem' * 64}" * 30).pages
    assert len(pages) == 1920
    assert pages[0].own.piece == "T"
    assert len({id(page.own) for page in pages}) == 1


def test_a_quiz_deals_its_held_piece_once():
    fumen = read("v115@vhBxOYVAFLDmClcJSAVDEHBEooRBUoAVBpAAAA1xB")
    assert fumen.page(2).position.hold is None
    assert fumen.page(2).position.queue == ("T",)


def test_a_piece_that_does_not_lock_is_dealt_and_shown():
    shown = read("v115@RhC8CeH8AeE8JeFem").page(1)
    assert shown.position.queue == ("T",)
    assert shown.own.piece == "T"


@pytest.mark.parametrize("case", THEIRS["pages"], ids=range(len(THEIRS["pages"])))
def test_comments_quizzes_and_own_pieces_are_theirs(case):
    fumen = read(case["fumen"])
    for number, theirs in enumerate(case["pages"], 1):
        page, shown = fumen.pages[number - 1], fumen.page(number)
        assert "-".join(without_sky(page.rows)) == theirs["rows"]
        assert (page.own and sorted(map(list, cells(*page.own)))) == theirs["cells"]
        if quiz := re.match(r"#Q=\[(\w?)\]\((\w)\)(\w*)", theirs["comment"]):
            assert (shown.position.hold or "") == quiz[1]
            assert "".join(shown.position.queue) == quiz[2] + quiz[3]
        else:
            assert shown.comment == theirs["comment"]
