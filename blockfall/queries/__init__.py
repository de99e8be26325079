"""Reads for pages and the API. Each makes a fixed number of queries, and none writes."""
