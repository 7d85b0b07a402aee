"""Which names announce a secret, and which values are only placeholders or identifiers."""

import re
from enum import Enum

from proxy.detect.languages import latin_words
from proxy.detect.normalized import to_ascii


class Kind(Enum):
    """What a value must look like to be a secret under a name of this kind."""

    PASSWORD = "anything"
    TOKEN = "not just words"
    KEY = "long and random"


PASSWORD_WORDS = "|".join(word.replace(" ", "[ _-]?") for word in latin_words("labels.password"))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SUFFIX = (
    "(?: (?:value|val|str|string|text|plain|plaintext|raw|b|base|hex|data|hash|digest|confirm"
    "|confirmation|again|old|new|prod|production|dev|staging|test|live|v|primary|secondary|admin|root|db"
    "|replica|backup|local|stage|qa|uat|sandbox|ro|rw|readonly|current|previous))*"
)
_NOT_SECRET = re.compile(
    r"\b(?:page|next|prev|continuation|pagination|cursor|sync|cancel|cancellation|idempotency|eos"
    r"|bos|pad|unk|sep|cls|mask|start|end|stop|special|public|pub|publishable|site|partition|sort"
    r"|cache|foreign|object|row|routing|host) ?(?:token|key)\b"
    r"|^(?:is|has|use|show|hide|ask|need|needs|require|requires|allow|no|forgot|existing|invalid"
    r"|missing|incorrect|wrong|err|error|label|enter)\b"
)
_KINDS = (
    (
        Kind.PASSWORD,
        rf"{PASSWORD_WORDS}|pass (?:word|phrase|code)|secret|api ?key|\bpsk|requirepass|masterauth"
        r"|(?:secret|secret access|pre ?shared) ?key|(?:store|key|ssh|bind)(?:pass|pw)"
        r"|(?:db|database|mysql|pg|postgres|redis|mongo|smtp|mail|email|ftp|ssh|admin|root|user"
        r"|proxy|auth|login|wifi|ldap|bind|sudo|become|rabbitmq|default) ?(?:pass|pwd?)",
    ),
    (
        Kind.TOKEN,
        r"token|\b(?:pwd?|pass|creds?|credentials?|auth|authorization|bearer|jwt|pat|otp)"
        r"|(?:access|private|priv|signing|encryption|master|licen[cs]e|account|shared|auth|app"
        r"|application|client|subscription|consumer|service|role|admin|hmac|aes|crypto|storage"
        r"|functions|recovery|activation|product|write) ?key",
    ),
    (Kind.KEY, r"key|\bsig|salt|pepper|amz signature|session ?id|sessid"),
)
_NAMES = tuple((kind, re.compile(f"(?:{words}){_SUFFIX}$")) for kind, words in _KINDS)
# A setting may go on to say what its secret is for, as in `API_KEY_BILLING`.
_SETTING_WITH_PURPOSE = re.compile(r"(?:PASSWORD|SECRET|TOKEN|API_?KEY)(?:_[A-Z0-9]+){1,2}$")
_ABOUT_A_SECRET = re.compile(
    r"_(?:IDS?|NAME|ARN|SHA\d*|FINGERPRINT|REF|PATH|ADDRESS|CHARS|ALPHABET)$"
)
_ANY_NAME = re.compile(
    f"(?i){PASSWORD_WORDS}|pass|pw|secret|token|key|cred|auth|psk|jwt|bearer|_salt|_pepper"
)

_PLACEHOLDER = re.compile(
    r"""
    \$\{.*|\$\(.*|\$[A-Za-z_]+|\$[A-Z][A-Z_0-9]*|\$\d|\$env:.*|\{\{.*|\{%.*|\#\{.*|\{[^{}]*\}
    |<.*>|<%.*|\[[\w :*.-]*\]|%\(?\w*\)?[sdrvq]|%\w+%|@\w+@|__\w+__|\(.*\)|:[a-z_]+|![A-Z][a-z]+
    |[A-Z][A-Z_]*_\d+|.*\{\{\w+:.*|.*(?:\$\{|\{\w*\}).*|[\W_]*|.*(?:\*{3}|\.{3}|\x7f{3}|xxxxx|XXXXX).*
    |(?i:x+|(?:\w{1,6}[-_]){0,2}(?:your|insert|enter|replace|put|paste|add)(?:[-_ ][a-z_ -]*
        |[a-z]*(?:key|token|password|secret|me))|.*[-_ ]here|.*(?:placeholder|redacted).*
        |change[-_ ]?(?:me|it|this)|todo|tbd|n/a|none|null|nil|undefined|true|false|yes|no|on|off
        |empty|unset|not[-_ ](?:set|needed|used|required)|hidden|masked|filtered|required|optional
        |string|str|text|dummy|example|default|unknown|value|auto|inherit|include|same-origin|omit
        |define|undef|files|compat|[a-z]{2,6}[-_]|\d\*<.*)
    """,
    re.VERBOSE,
)
_POINTER = re.compile(
    r"(?:https?|file|op|vault)://[^@]*|arn:aws.*|(?:env|vault|ssm|file):[\w/.#-]+|os\.environ/\w+"
    r"|(?:~|\.\.?|[A-Z]:)?(?:[/\\][a-z_.][\w.-]*){2,}/?|/[a-z]+"
    r"|projects/[\w-]+/secrets/[\w/-]+"
    r"|(?=\w*(?:Secret|Key|Auth|Token))[A-Z][A-Za-z]{0,4}\d(?:[A-Z][a-z]{2,})+"  # a class
    r"|[\w./-]+\.(?:pem|key|txt|json|ya?ml)"
    r"|[A-Z][A-Z0-9]*(?:_[A-Z]+\d?)+|[~^>=]*\d+\.\d+\.[\dx]+(?:-[a-z.\d]+)?"
)
_SAMPLE_KEY = re.compile(
    r"(?i)[-_](?:your|insert|replace)[-_]|[-_]here$|placeholder|redacted|^.{2,14}?x{16,}$"
)
_CHARACTER_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_STRONG_MARK = re.compile(r"[\d!@#$%^&*+=~]")
_SENTENCE = re.compile(r"[A-Z\x7f]\S*(?: +\S+)+|\S+(?: +\S+)+[.:?]\s*|.*: |\S*(?: \S+){8,}")
_SCRAMBLED = re.compile(
    r"(?![\w$]{4,}\(\w*\)+$)(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w!@#$%^&*()+-]{10,}"
)
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token) +")


def kind_of(name: str) -> Kind | None:
    """The kind of secret that a variable, key, flag or header of this name holds."""
    words = " ".join(_WORD.findall(name)).lower()
    for kind, pattern in _NAMES:
        if pattern.search(words):
            return None if _NOT_SECRET.search(words) else kind
    is_setting = _SETTING_WITH_PURPOSE.search(name) and not _ABOUT_A_SECRET.search(name)
    return Kind.KEY if is_setting and not _NOT_SECRET.search(words) else None


def is_placeholder(value: str) -> bool:
    return len(value) < 200 and bool(_PLACEHOLDER.fullmatch(value)) and not is_scrambled(value)


def is_sample_key(value: str) -> bool:
    return bool(_SAMPLE_KEY.search(value))


def looks_random(value: str) -> bool:
    """Whether `value` reads as generated and not as words with a number or two."""
    runs = _CHARACTER_RUN.findall(value[:256])
    if len(value) < 12 or not runs:
        return False
    numbers = [run for run in runs if run.isdigit()]
    if not numbers:
        return len(runs) > 5 and sum(map(len, runs)) / len(runs) < 3.2
    unbroken = max(re.findall("[A-Za-z0-9]+", value[:256]), key=len)
    if len(unbroken) >= 16 and len(_CHARACTER_RUN.findall(unbroken)) <= 2:
        return not unbroken.isalpha()
    wordy = sum(len(run) for run in runs if len(run) > 3 and re.search("[aeiou].*[g-z]", run, re.I))
    return len(numbers) < len(runs) and len(runs) > 3 and wordy < 0.55 * sum(map(len, runs))


def is_scrambled(value: str) -> bool:
    """Whether `value` is a generated password, whose brackets and signs are then not code."""
    if len(value) > 64 or not _SCRAMBLED.fullmatch(value):
        return False
    runs = _CHARACTER_RUN.findall(value)
    return len(runs) > 3 and sum(map(len, runs)) < 2.6 * len(runs)


def names_a_secret(value: str) -> bool:
    """Whether `value` is a name or label such as `db_password`, and so not itself one."""
    return bool(_ANY_NAME.search(value)) and not _STRONG_MARK.search(value)


def is_secret(kind: Kind, value: str, name: str) -> bool:
    """Whether the literal `value` is a secret, under a name of this kind."""
    if is_placeholder(value) or (len(value) < 200 and _POINTER.fullmatch(value)):
        return False
    if kind is Kind.PASSWORD:
        return len(value) > 2 and not _is_wording(value[:200], name)
    if name.lower() in ("pass", "pw", "pwd") and re.fullmatch(r"\S{4,40}[\d!]", value):
        return True
    if " " in value or len(value) < 6:
        return False
    if kind is Kind.KEY:
        return len(value) >= 20 and looks_random(value) and _is_generated_key(value, name)
    if looks_random(value) or re.fullmatch(r"\d{6,}", value):
        return True
    return bool(re.search(r"\d\d|\d[A-Za-z]|[!@#$%^&*]\w*\d|\d[!@#$%^&*]", value)) and bool(
        re.search("[A-Za-z]{2}", value) and not re.search(r"(?:32|64|16|256|509)\b", value)
    )


def _is_generated_key(value: str, name: str) -> bool:
    """A bare `key` is often a lookup key, so hashes, UUIDs and paths count only in a setting."""
    if not re.fullmatch(r"[\w+/=:-]+", value) or (value.islower() and value.count("_") > 2):
        return False
    if "sess" in name.lower() and _UUID.fullmatch(value):
        return False  # how agents and their clients name a conversation
    return name.isupper() or "sess" in name.lower() or not re.fullmatch(r"[a-z0-9_/:-]+", value)


def _is_wording(value: str, name: str) -> bool:
    """A label, a message or the field's own name, as translation files and constants hold."""
    if _STRONG_MARK.search(value) and value.count(" ") < 3:
        return False
    if " " in value.strip():
        return names_a_secret(value) or bool(_SENTENCE.fullmatch(value))
    words = [word.lower() for word in _WORD.findall(value)]
    if "".join(words) in re.sub("[^a-z]", "", name.lower()):
        return names_a_secret(value) or not words
    if {"my", "super", "top", "very", "dev", "test"} & set(words):
        return False
    return bool(re.fullmatch(PASSWORD_WORDS, value.lower().rstrip(":"))) or (
        len(words) > 1 and words[-1] in name.lower() and kind_of(value) is not None
    )


def secret_field(key: str, value: str) -> bool:
    """Whether the whole string under this JSON key is a secret."""
    name = to_ascii(key[-80:])
    kind = kind_of(name) if value and _ANY_NAME.search(name) else None
    if kind is None:
        return False
    if scheme := _SCHEME.match(value):
        value = value[scheme.end() :]
    return is_secret(kind, value, name)
