"""The published record of a finished game: writing it, reading it and checking it. No I/O."""
