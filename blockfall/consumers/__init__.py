"""The sockets: they decode, call and answer."""
