"""Asks the site's `MAY_PLAY` function, which may be slow, without holding a lock meanwhile.

Only a transaction knows for sure who is to play, and on SQLite any transaction holds up every game.
So one that lacks an answer raises `UnaskedError` and is rolled back. Whoever began it asks, and
runs it again `with_answers`. `asks_first` does that in place, and `lobby.asking` for sockets.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import NamedTuple, ParamSpec, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.utils.functional import Promise
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from blockfall.conf import config
from blockfall.matches.terms import Terms
from blockfall.models import Player

logger = logging.getLogger(__name__)

_P = ParamSpec("_P")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Refusal:
    """What `MAY_PLAY` returns to keep a user from a game. Only that user is shown it."""

    reason: str
    link: str = ""
    link_text: str = ""


class NoAnswer(Refusal):
    """`MAY_PLAY` failed or took too long."""


class Question(NamedTuple):
    user: AbstractBaseUser
    terms: Terms


Answers = dict[Question, Refusal | None]

_answers: ContextVar[Mapping[Question, Refusal | None] | None] = ContextVar("answers", default=None)


class UnaskedError(Exception):
    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = questions


def refusal_of(player: Player, terms: Terms) -> Refusal | None:
    """Bots and the computer have no user, so the site is not asked about them."""
    if not config().MAY_PLAY or player.user is None:
        return None
    question, answers = Question(player.user, terms), _answers.get()
    require_answers([player], terms)
    return ask(question) if answers is None else answers[question]


def require_answers(players: Sequence[Player], terms: Terms) -> None:
    """Lets several players be asked about in one go."""
    if config().MAY_PLAY and (answers := _answers.get()) is not None:
        questions = [Question(player.user, terms) for player in players if player.user]
        if any(question not in answers for question in questions):
            raise UnaskedError(questions)


def with_answers(
    answers: Answers, function: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs
) -> _T:
    token = _answers.set(answers)
    try:
        return function(*args, **kwargs)
    finally:
        _answers.reset(token)


def asks_first(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Goes above `transaction.atomic`."""

    @wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        if _answers.get() is not None:  # A caller further out does the asking.
            return function(*args, **kwargs)
        answers: Answers = {}
        while True:
            try:
                return with_answers(answers, function, *args, **kwargs)
            except UnaskedError as unasked:
                questions = unasked.questions
            answers |= {question: ask(question) for question in questions}

    return run


def ask(question: Question) -> Refusal | None:
    """A function that fails refuses this one user."""
    try:
        # A savepoint, so that a query of its that fails does not spoil the caller's transaction.
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            return _understood(import_string(config().MAY_PLAY)(*question))
    except PermissionDenied as denied:
        return _understood(str(denied))
    except Exception:
        logger.exception("MAY_PLAY failed for user %s", question.user.pk)
        return no_answer()


def no_answer() -> Refusal:
    return NoAnswer(_("The site could not check whether you may play. Try again in a moment."))


def _understood(answer: object) -> Refusal | None:
    """With lazy texts and addresses made plain, in the language of whoever asked."""
    match answer:
        case None | True:
            return None
        case False:
            return _understood(Refusal(""))
        case str() | Promise():
            return _understood(Refusal(str(answer)))
        case Refusal(reason, link, link_text):
            reason = str(reason) or _("This site does not let you play that game.")
            return Refusal(reason, str(link), str(link_text or _("Find out more")) if link else "")
    raise TypeError(f"MAY_PLAY must return None, a bool, a text or a Refusal, not {answer!r}.")
