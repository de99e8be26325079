"""The read-only JSON API that docs/api.md describes."""
