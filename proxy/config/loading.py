"""The server's configuration: what its file may hold, and what that comes to with the flags."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Final, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr

from proxy.apis.providers import PROVIDERS
from proxy.config.forwarding import header_patterns
from proxy.errors import SetupError
from proxy.policy import values
from proxy.policy.document import Section, Source, suggest
from proxy.policy.finder import is_path, policy_problem
from proxy.policy.values import DAY, KB, MB, Count, Duration, Map, Size, Text, choice, text
from proxy.policy.variables import expand_variables
from proxy.policy.yamltree import Place, squash

LogLevel = Literal["debug", "info", "warning", "error"]

# What a file's team reaches unless its `upstream` is a map. The others must be named there, so
# that no file gains a destination when Coatcheck learns a provider.
IMPLIED_FAMILIES: Final = ("openai", "anthropic")
_RELATIVE: Final = "a path here is relative to this file"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}")
_LISTEN = re.compile(r"(?:(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]*)):)?([0-9]{1,5})")
_DIGEST = re.compile(r"(?:sha-?256: ?)?([0-9a-f]{64})")
# Stand-ins for secrets that a command has no use for, by their key without separators.
_UNUSED_SECRETS: Final = {"apikey": "unset", "adminkey": "unset", "proxy": "http://unset.invalid"}


def _listen(value: object) -> tuple[str, int]:
    match = _LISTEN.fullmatch(text(value))
    if not match or int(match[3]) > 65535:
        raise ValueError("expected a host and port, such as 127.0.0.1:8787 or '[::1]:8787'")
    return match[1] or match[2] or "127.0.0.1", int(match[3])


def _web_url(value: object) -> str:
    url = text(value)
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        raise ValueError("expected a URL that starts with https:// or http://")
    return url


def _base_url(value: object) -> str:
    url = _web_url(value).rstrip("/")
    if "@" in urlsplit(url).netloc or "?" in url or "#" in url:
        raise ValueError("a base URL holds no password, query or fragment; use `api_key` for a key")
    if url.endswith(("/chat/completions", "/v1/messages", "/v1/responses")):
        raise ValueError("this is a route; give the base URL, such as https://api.openai.com/v1")
    return url


def _key(value: object) -> str:
    key = text(value)
    if not re.fullmatch(r"[!-~]+", key):
        raise ValueError("a key is ASCII with no spaces; check what was pasted")
    if re.fullmatch(r"\$[A-Z_][A-Z0-9_]*", key):
        raise ValueError("a variable needs braces; write ${NAME}")
    return key


def _vault(value: object) -> str:
    vault = text(value)
    if vault.lower() == "sqlite":
        return "sqlite"
    if not (match := re.match("postgres(?:ql)?://", vault, re.IGNORECASE)):
        raise ValueError("expected sqlite (which lives in `data_dir`) or a postgresql:// URL")
    return "postgresql://" + vault[match.end() :]


def _retention(value: object) -> float | None:
    if value is None or text(value).lower() == "forever":
        return None
    try:
        return values.duration(value)
    except ValueError:
        raise ValueError("expected a time such as 90d, or forever") from None


def _digests(value: object) -> dict[str, str]:
    if not isinstance(value, dict) or not value:
        raise ValueError('expected `NAME: "sha256:…"` pairs, as `coatcheck keys new TEAM` prints')
    digests = {}
    for name, typed in value.items():
        match = _DIGEST.fullmatch(str(typed).strip().lower())
        if not match or match[1] == hashlib.sha256().hexdigest():
            fix = "put the digest that `coatcheck keys new TEAM` prints here, never the key"
            raise ValueError(f"not the SHA-256 digest of a key; {fix}", name)
        if not NAME.fullmatch(name):
            raise ValueError("a key's name is up to 64 letters, digits and _.@-", name)
        digests[name] = match[1]
    return digests


def _per_family(value: object) -> object:
    return (
        value if isinstance(value, dict) and value else dict.fromkeys(IMPLIED_FAMILIES, text(value))
    )


Key = Annotated[SecretStr | None, BeforeValidator(_key)]
Given = Annotated[str | None, BeforeValidator(text)]


class Limits(Section):
    """Sizes are bytes and times are seconds."""

    body_size: Size = 32 * MB
    upload_size: Size = 200 * MB
    open_requests: Count = 4096
    open_bodies: Size = 256 * MB
    requests_per_minute: Count = 60_000
    client_buffer: Size = 64 * KB
    client_timeout: Duration = 60.0
    held_tool_call: Size = 8 * MB
    sse_event: Size = 16 * MB
    scan_timeout: Duration = 120.0
    connect_timeout: Duration = 10.0
    idle_timeout: Duration = 600.0
    total_timeout: Duration = 3600.0
    shutdown_grace: Duration = 25.0


class Audit(Section):
    retention: Annotated[float | None, BeforeValidator(_retention)] = 90 * DAY
    stdout: values.Flag = False


class _TlsEntry(Section):
    cert: Text
    key: Text


class _UpstreamEntry(Section):
    url: Annotated[str, BeforeValidator(_base_url)]
    api_key: Key = None
    ca_file: Given = None
    proxy: Annotated[SecretStr | None, BeforeValidator(_web_url)] = None
    forward_headers: Annotated[tuple[str, ...], BeforeValidator(header_patterns)] = ()


class _Routing(Section):
    openai: Given = None
    anthropic: Given = None
    gemini: Given = None
    bedrock: Given = None


class _TeamEntry(Section):
    policy: Given = None
    upstream: Annotated[_Routing | None, BeforeValidator(_per_family)] = None
    keys: Annotated[dict[str, str], BeforeValidator(_digests)] = Field(default_factory=dict)
    requests_per_minute: Annotated[int | None, BeforeValidator(values.count)] = None


class _ConfigFile(Section):
    version: values.Version = 1
    listen: Annotated[tuple[str, int], BeforeValidator(_listen)] = ("127.0.0.1", 8787)
    policies: Given = None
    vault: Annotated[str, BeforeValidator(_vault)] = "sqlite"
    data_dir: Given = None
    admin_key: Key = None
    log_level: Annotated[LogLevel, choice(LogLevel, {"warn": "warning"})] = "info"
    tls: _TlsEntry | None = None
    audit: Audit = Audit()
    limits: Limits = Limits()
    upstreams: Map[_UpstreamEntry] = Field(default_factory=dict)
    teams: Map[_TeamEntry] = Field(default_factory=dict)


@dataclass(frozen=True)
class Tls:
    cert: Path
    key: Path


@dataclass(frozen=True)
class Upstream:
    name: str
    url: str
    api_key: SecretStr | None = None
    ca_file: Path | None = None
    proxy: SecretStr | None = None
    forward_headers: tuple[str, ...] = ()
    is_default: bool = False  # nobody gave a URL, so the provider's own depends on the request


@dataclass(frozen=True)
class Team:
    name: str
    policy: str
    keys: dict[str, str] = field(repr=False)
    upstreams: dict[str, Upstream]
    requests_per_minute: int | None = None
    session: str | None = None  # under `coatcheck run`, the one session of all its requests

    def has_key(self, key: str) -> bool:
        return key_digest(key) in self.keys.values()


def key_digest(key: str) -> str:
    """Of a key as a header gives it."""
    return hashlib.sha256(key.encode("latin-1")).hexdigest()


@dataclass(frozen=True)
class Config:
    host: str
    port: int
    policies: Path | None
    vault: str = field(repr=False)
    data_dir: Path
    admin_key: SecretStr | None
    log_level: LogLevel
    tls: Tls | None
    audit: Audit
    teams: dict[str, Team]
    limits: Limits


def load_config(
    path: Path | None,
    *,
    upstream: str | None = None,
    policy: str | None = None,
    host: str | None = None,
    port: int | None = None,
    resolve_secrets: bool = True,
) -> Config:
    """Read `path` and apply the flags. Without `resolve_secrets`, secrets may be missing."""
    url = None if upstream is None else checked_base_url(upstream, "--upstream")
    if port is not None and not 0 <= port <= 65535:
        raise SetupError("--port: expected a number from 0 to 65535")
    reader = _Reader(path, resolve_secrets)
    file = reader.file
    return Config(
        host=(host or file.listen[0]).strip("[]"),
        port=file.listen[1] if port is None else port,
        policies=reader.policies,
        vault=file.vault,
        data_dir=reader.data_dir(),
        admin_key=file.admin_key,
        log_level=file.log_level,
        tls=reader.tls(),
        audit=file.audit,
        teams=reader.teams(url, policy),
        limits=file.limits,
    )


def checked_base_url(url: object, source: str) -> str:
    """For a URL from outside the file. `source` is the flag or variable that gave it."""
    try:
        return _base_url(url)
    except ValueError as error:
        raise SetupError(f"{source}: {error}") from None


def _unconfigured(family: str, url: str | None) -> Upstream:
    return Upstream(family, url or PROVIDERS[family].default_url, is_default=url is None)


class _Reader:
    """Follows the file's names and paths to what they stand for."""

    def __init__(self, path: Path | None, resolve_secrets: bool) -> None:
        data, self._source = Source.read(path) if path else (None, Source(Path("-"), Place(1)))
        self._resolve_secrets = resolve_secrets
        self._default_families = IMPLIED_FAMILIES if path else tuple(PROVIDERS)
        self.file = self._source.parse(
            _ConfigFile, expand_variables(data, self._source, self._stand_in)
        )
        # Without the default, a forgotten key would swap your file for a shipped one of its name.
        folder = self._source.resolve(self.file.policies or "policies")
        self.policies = folder if path and os.path.isdir(folder) else None  # noqa: PTH112 - never raises
        if self.file.policies and not self.policies:
            raise self._source.error(f"no folder {folder}; {_RELATIVE}", "policies")

    def data_dir(self) -> Path:
        if folder := os.environ.get("COATCHECK_DATA_DIR"):
            return Path(folder).expanduser().absolute()
        if self.file.data_dir:
            return self._source.resolve(self.file.data_dir)
        return user_data_path("coatcheck", appauthor=False)

    def tls(self) -> Tls | None:
        if (tls := self.file.tls) is None:
            return None
        return Tls(self._pem(tls.cert, "tls", "cert"), self._pem(tls.key, "tls", "key"))

    def teams(self, url: str | None, policy: str | None) -> dict[str, Team]:
        upstreams = {
            name: Upstream(
                name,
                url or entry.url,
                entry.api_key,
                self._pem(entry.ca_file, "upstreams", name, "ca_file") if entry.ca_file else None,
                entry.proxy,
                entry.forward_headers,
            )
            for name, entry in self.file.upstreams.items()
        }
        teams = {}
        for name, entry in (self.file.teams or {"default": _TeamEntry()}).items():
            if not NAME.fullmatch(name):
                message = "a team's name is up to 64 letters, digits and _.@-"
                raise self._source.error(message, "teams", name)
            teams[name] = Team(
                name,
                policy or self._policy(name, entry),
                entry.keys,
                self._routes(name, entry, upstreams, url),
                entry.requests_per_minute,
            )
        self._check_keys_differ()
        return teams

    def _stand_in(self, key: str) -> str | None:
        return None if self._resolve_secrets else _UNUSED_SECRETS.get(squash(key))

    def _pem(self, typed: str, *keys: str) -> Path:
        path = self._source.resolve(typed)
        if self._resolve_secrets and not os.access(path, os.R_OK):
            # The value stays unquoted, since it may be a pasted private key.
            raise self._source.error(f"{'.'.join(keys)} names no readable file; {_RELATIVE}", *keys)
        return path

    def _policy(self, team: str, entry: _TeamEntry) -> str:
        if entry.policy is None:
            if team != "default" and not policy_problem(team, self.policies):
                message = f"team '{team}' names no policy; did you mean `policy: {team}`?"
                raise self._source.error(message, "teams", team)
            return "default"
        name = entry.policy
        if is_path(name) and not policy_problem(str(self._source.resolve(name)), None):
            return str(self._source.resolve(name))
        if is_path(name):
            name = str((self.policies or self._source.resolve(".")) / name)
        if problem := policy_problem(name, self.policies):
            raise self._source.error(problem, "teams", team, "policy")
        return name

    def _routes(
        self, team: str, entry: _TeamEntry, upstreams: dict[str, Upstream], url: str | None
    ) -> dict[str, Upstream]:
        keys = ("teams", team, "upstream") if self.file.teams else ("upstreams",)
        names: dict[str, Any] = dict.fromkeys(IMPLIED_FAMILIES, next(iter(upstreams), None))
        if entry.upstream:
            names = entry.upstream.model_dump(exclude_none=True)
        elif not upstreams:
            return {family: _unconfigured(family, url) for family in self._default_families}
        elif len(upstreams) > 1:
            message = f"team '{team}' needs an `upstream`; {suggest('', upstreams)}"
            raise self._source.error(message, *keys)
        for family, name in names.items():
            if name not in upstreams:
                message = f"not a name under `upstreams`; {suggest(name, upstreams)}"
                raise self._source.error(message, *keys, family)
            if upstreams[name].api_key and not entry.keys:
                raise self._source.error(
                    f"team '{team}' has no `keys`, so anyone could spend the `api_key` of "
                    f"'{name}'; add a key from `coatcheck keys new {team}`, or remove `api_key`",
                    *keys,
                )
        return {family: upstreams[name] for family, name in names.items()}

    def _check_keys_differ(self) -> None:
        owners: dict[str, str] = {}
        for team, entry in self.file.teams.items():
            for name, digest in entry.keys.items():
                if digest in owners:
                    raise self._source.error(
                        f"team '{owners[digest]}' already has this key; "
                        f"make another with `coatcheck keys new {team}`",
                        *("teams", team, "keys", name),
                    )
                owners[digest] = team
