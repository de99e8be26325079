from blockfall.models.log_entry import LogEntry
from blockfall.models.match import Match
from blockfall.models.player import Player
from blockfall.models.rating_change import RatingChange
from blockfall.models.seat import Seat
from blockfall.models.uptime import Heartbeat, Outage

__all__ = ["Heartbeat", "LogEntry", "Match", "Outage", "Player", "RatingChange", "Seat"]
