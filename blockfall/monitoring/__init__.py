"""The page that Prometheus reads, as docs/monitoring.md describes it.

The way in is `urls`. The counters are in `blockfall.metrics`, below every feature that counts.
"""
