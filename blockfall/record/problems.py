"""What can be wrong with a record, apart from a game that breaks the rules."""

from enum import StrEnum


class Problem(StrEnum):
    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"
    EMPTY = "empty"
    WEB_PAGE = "web_page"
    NOT_JSON = "not_json"
    TEXT_BEFORE = "text_before"
    CUT_OFF = "cut_off"
    BAD_JSON = "bad_json"
    SEVERAL_RECORDS = "several_records"
    NOT_A_RECORD = "not_a_record"
    WRONG_FORMAT = "wrong_format"
    MISSING_KEY = "missing_key"
    BAD_VALUE = "bad_value"
    WRONG_COMMITMENT = "wrong_commitment"
    NEVER_STARTED = "never_started"


class MalformedError(Exception):
    """Not a record at all, as against the record of an illegal game. Its text is a sentence."""

    def __init__(self, problem: Problem, explanation: str) -> None:
        super().__init__(explanation)
        self.problem = problem
