"""The pages: they decode, call and answer."""
