from blockfall.models.block import Block
from blockfall.models.bot_token import BotToken
from blockfall.models.computer import Computer
from blockfall.models.log_entry import LogEntry
from blockfall.models.match import Match
from blockfall.models.offer import Offer
from blockfall.models.player import Player
from blockfall.models.rating_change import RatingChange
from blockfall.models.seat import Seat
from blockfall.models.sent_challenge import SentChallenge
from blockfall.models.uptime import Heartbeat, Outage

__all__ = [
    "Block",
    "BotToken",
    "Computer",
    "Heartbeat",
    "LogEntry",
    "Match",
    "Offer",
    "Outage",
    "Player",
    "RatingChange",
    "Seat",
    "SentChallenge",
]
