"""The proxy's own AWS credentials, found as AWS's SDKs find them."""

import logging
import os
import threading
import time
from typing import Any, Final

from proxy.errors import RefusalError
from proxy.runtime.logs import log

INSTANCE_ROLE_VARIABLE: Final = "COATCHECK_AWS_INSTANCE_ROLE"
_REREAD_SECONDS = 30.0  # login tools rewrite the credentials file while the proxy runs


class AwsCredentials:
    """botocore is loaded on first use. The methods block, so they run off the event loop."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._found: Any = None
        self._found_at = 0.0

    def current(self) -> Any:
        """An access key, its secret and any session token, renewed if they are about to expire."""
        try:
            with self._lock:
                if self._found is None or self._is_stale():
                    self._found = resolver(_new_session()).load_credentials()
                    self._found_at = time.monotonic()
                found = self._found
            if found is not None:
                return found.get_frozen_credentials()
        except RefusalError:
            raise
        except Exception as error:  # botocore's providers fail in many ways
            log(logging.ERROR, "cannot load AWS credentials", error=error)
            raise _unavailable(
                f"could not load its AWS credentials ({type(error).__name__})"
            ) from None
        raise _unavailable(
            "has no AWS credentials. Start it with AWS_PROFILE or AWS_ACCESS_KEY_ID set, or with "
            f"{INSTANCE_ROLE_VARIABLE}=1 to use its instance's or container's role"
        )

    def _is_stale(self) -> bool:
        renews_itself = hasattr(self._found, "refresh_needed")
        return not renews_itself and time.monotonic() - self._found_at > _REREAD_SECONDS


def configured_region() -> str | None:
    """The region of the proxy's own environment or AWS profile. It blocks."""
    if region := os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"):
        return region
    try:
        return str(_new_session().get_config_variable("region") or "") or None
    except Exception:  # without botocore or a readable profile, there is none
        return None


def resolver(session: Any) -> Any:
    """botocore's chain of sources. Those at a cloud's metadata address are left out by default."""
    from botocore import credentials

    if os.environ.get(INSTANCE_ROLE_VARIABLE, "").strip().lower() in ("1", "true", "yes"):
        return credentials.create_credential_resolver(session)
    session.set_config_variable("defaults_mode", "legacy")  # `auto` asks that address too
    profile = session.get_config_variable("profile") or "default"
    environment, profiles = credentials.EnvProvider(), credentials.ProfileProviderBuilder(session)
    roles = credentials.AssumeRoleProvider(
        load_config=lambda: session.full_config,
        client_creator=session.create_client,
        cache={},
        profile_name=profile,
        credential_sourcer=credentials.CanonicalNameCredentialSourcer([environment]),
        profile_provider_builder=profiles,
    )
    chain = credentials.CredentialResolver([environment, roles, *profiles.providers(profile)])
    session.register_component("credential_provider", chain)  # for the clients that these make
    return chain


def _new_session() -> Any:
    try:
        import botocore.session
    except ImportError:
        raise _unavailable("needs coatcheck[bedrock] for that") from None
    logging.getLogger("botocore").setLevel(logging.ERROR)  # its debug log quotes credentials
    return botocore.session.Session()


def _unavailable(problem: str) -> RefusalError:
    message = f"A masked request must be signed again, and Coatcheck {problem}."
    return RefusalError("invalid_api_key", message)
