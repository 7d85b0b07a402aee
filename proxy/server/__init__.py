"""The HTTP edge: routes, teams, upstreams, limits and metrics."""
