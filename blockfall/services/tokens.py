"""How a program proves who it is: a bot by a stored token, the computer by a signed one."""

import secrets
from hashlib import sha256

from django.core import signing
from django.db import IntegrityError, transaction

from blockfall import clock
from blockfall.models import BotToken, Player
from blockfall.services import access

BOT_PREFIX = "bfbot_"  # Lets a scanner for leaked secrets know one.
HINT_LENGTH = len(BOT_PREFIX) + 4

COMPUTER_SALT = "blockfall.computer"
COMPUTER_TOKEN_MS = 2 * 60 * 60 * 1000  # Longer than any game.


class NameTakenError(Exception):
    pass


def make_bot(name: str) -> Player:
    """A bot account is a player with no user, so nobody can log in to it."""
    try:
        with transaction.atomic():
            return Player.objects.create(name=name, kind=Player.Kind.BOT)
    except IntegrityError:
        raise NameTakenError from None


def issue(bot: Player) -> tuple[BotToken, str]:
    """A new token's row, and the token: this is the only time that it can be read."""
    if bot.kind != Player.Kind.BOT:
        raise ValueError("Only a bot account can have a token.")
    token = BOT_PREFIX + secrets.token_urlsafe(32)
    row = BotToken.objects.create(player=bot, digest=_digest(token), hint=token[:HINT_LENGTH])
    return row, token


@transaction.atomic
def revoke(row: BotToken) -> bool:
    """End the token, and close the sockets that it opened. False if it had ended already."""
    if not BotToken.objects.filter(pk=row.pk, revoked_at=None).update(revoked_at=clock.now()):
        return False
    access.recheck_sockets(row.player)
    return True


def for_computer(player_id: int) -> str:
    claim = [player_id, clock.now_ms() + COMPUTER_TOKEN_MS]
    return signing.Signer(salt=COMPUTER_SALT).sign_object(claim)


def bearer_of(token: str) -> Player | None:
    players = Player.objects.filter(closed_at=None)
    if token.startswith(BOT_PREFIX):
        live = BotToken.objects.filter(digest=_digest(token), revoked_at=None)
        return players.filter(kind=Player.Kind.BOT, bot_tokens__in=live).first()
    try:
        player_id, expires_at = signing.Signer(salt=COMPUTER_SALT).unsign_object(token)
    except signing.BadSignature:
        return None
    if clock.now_ms() >= expires_at:
        return None
    return players.filter(kind=Player.Kind.COMPUTER, pk=player_id).first()


def _digest(token: str) -> str:
    # A token is 256 random bits, so a slow or salted hash would add nothing.
    return sha256(token.encode()).hexdigest()
