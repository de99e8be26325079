"""What this process counts for Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

# Not the default registry, which belongs to the site around the app.
REGISTRY = CollectorRegistry()

JUDGING = Histogram(
    "blockfall_judging_seconds",
    "Time to judge one logged message.",
    buckets=(0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.005, 0.025),
    registry=REGISTRY,
)
COMMITS = Histogram(
    "blockfall_commit_seconds",
    "Time to commit one batch of log entries.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5),
    registry=REGISTRY,
)
DROP_DELAY = Histogram(
    "blockfall_drop_delay_seconds",
    "Time from a piece's deadline until its drop was committed.",
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5),
    registry=REGISTRY,
)
REFUSALS = Counter("blockfall_refusals", "Messages refused.", ["code"], registry=REGISTRY)
LIMITS_HIT = Counter("blockfall_limits_hit", "Refusals at a limit.", ["limit"], registry=REGISTRY)
SOCKETS = Gauge("blockfall_sockets", "Open sockets.", registry=REGISTRY)
SERVED_MATCHES = Gauge("blockfall_served_matches", "Matches in memory.", registry=REGISTRY)
QUERY_WAIT = Histogram(
    "blockfall_query_wait_seconds",
    "Time that a socket's work waited for a database thread.",
    ["queue"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 15),
    registry=REGISTRY,
)
QUERIES_WAITING = Gauge(
    "blockfall_queries_waiting", "Work that waits for a thread.", ["queue"], registry=REGISTRY
)
LOOP_LAG = Histogram(
    "blockfall_loop_lag_seconds",
    "How late the event loop came round.",
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 5),
    registry=REGISTRY,
)
PAUSED = Counter("blockfall_paused_seconds", "Time that games stood still.", registry=REGISTRY)
PAIRS_PUT_OFF = Counter("blockfall_busy_rounds", "Rounds that put off pairing.", registry=REGISTRY)

# The bundled site's queues of HTTP requests.
REQUEST_WAIT = Histogram(
    "blockfall_request_wait_seconds",
    "Time that a request spent in its queue.",
    ["queue"],
    buckets=(0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 15, 60),
    registry=REGISTRY,
)
REQUESTS_WAITING = Gauge(
    "blockfall_requests_waiting", "Requests in a queue.", ["queue"], registry=REGISTRY
)
REQUESTS_REFUSED = Counter(
    "blockfall_requests_refused", "Requests never run.", ["queue", "reason"], registry=REGISTRY
)
BODIES_REFUSED = Counter("blockfall_bodies_refused", "Bodies over the limit.", registry=REGISTRY)
