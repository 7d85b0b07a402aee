"""Who may see the metrics and the console."""

import base64
import hmac
import ipaddress
import logging
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from proxy.apis.openai.errors import error_body
from proxy.apis.providers import OPENAI
from proxy.config.loading import Config
from proxy.errors import RefusalError
from proxy.runtime.logs import log


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


def refusal_for(request: Request, config: Config) -> Response | None:
    """None if the request may go on."""
    if config.admin_key is None:
        # The Host check keeps out a web page whose own name was pointed at this machine.
        with suppress(ValueError):
            if is_loopback(config.host) and is_loopback(request.url.hostname):
                return None
        problem = "Without `admin_key` in the config, this is served on loopback only."
        return JSONResponse(error_body(RefusalError("admin_only", problem)), 403)
    expected = config.admin_key.get_secret_value().encode()
    offered = _offered(request)
    if any(hmac.compare_digest(key, expected) for key in offered):
        return None
    if offered:
        log(logging.WARNING, "wrong admin key", client=request.client and request.client.host)
    problem = "Send the config's `admin_key` as a bearer token, or as the password."
    challenge = {"www-authenticate": 'Basic realm="Coatcheck"'}
    return JSONResponse(error_body(RefusalError("invalid_api_key", problem)), 401, challenge)


def _offered(request: Request) -> list[bytes]:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return [base64.b64decode(encoded).partition(b":")[2]]
    return [key.encode("latin-1") for key in OPENAI.credentials(request.headers)]
