"""The phone pages and the HTTP API."""
