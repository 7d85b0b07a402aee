"""What the trail and error messages call a route that Coatcheck does not serve."""

from itertools import takewhile
from typing import Final

from proxy.policy.policy import Policy

_METHODS: Final = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
# The fixed words in providers' paths, by which an operator can tell what an app is calling.
_PROVIDERS_WORDS: Final = (
    "v1 v1beta v2 api openai coatcheck assistants audio batches cachedContents calls cancel "
    "chat chatkit client_secrets compact complete completions containers content conversations "
    "count_tokens deployments edits embeddings evals files fine_tuning generations images "
    "input_tokens items jobs messages model models moderations organization organizations "
    "realtime rerank responses restore results runs search sessions skills speech threads "
    "tokenize transcriptions translations upload uploads usage variations vector_stores videos"
)


def unknown_route_name(method: str, path: str, policy: Policy) -> str:
    """A path is the client's own text, so it is cut at the first part that nobody has declared."""
    known = set(_PROVIDERS_WORDS.split())
    known.update(part for route in policy.pass_routes for part in route.split("/")[1:])
    parts = path.split("/")[1:]
    kept = list(takewhile(known.__contains__, parts))
    if len(kept) < len(parts):
        kept.append("…")
    return f"{method if method in _METHODS else '?'} /{'/'.join(kept)}"
