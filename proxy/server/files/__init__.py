"""Routes."""

from proxy.server.route import Route

ROUTES: tuple[Route, ...] = ()
