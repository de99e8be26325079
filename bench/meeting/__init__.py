"""Members who come and go, against the real lobby code on an injected clock."""
