from blockfall.serving.computer import RESTART_AFTER_SECONDS, logger, start_computer

__all__ = ["RESTART_AFTER_SECONDS", "logger", "start_computer"]
