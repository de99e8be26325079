"""The game socket's messages, as docs/protocol.md describes them. No Django and no I/O."""

VERSION = 1
