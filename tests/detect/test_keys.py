import pytest

from proxy.detect.secrets.providers import AMBIGUOUS_KEY_FORMATS, KEY_FORMATS
from tests.support.marked import cases, remarked


def mixed(size):
    return ("Zq4Lm8Tx2Vb6Nr9Kd3Hw7Yc1" * 9)[:size]


def hexadecimal(size):
    return ("0d17b565c37bcbd895e9" * 4)[:size]


# Prefix and body, joined only at run time so that no line looks like a real key.
KEYS = {
    "1Password": ("ops_eyJ", mixed(90)),
    "age": ("AGE-SECRET-KEY-1", mixed(58).upper()),
    "Airtable": ("pat", f"{mixed(14)}.{hexadecimal(64)}"),
    "Alibaba Cloud": ("LTAI", mixed(20)),
    "Anthropic": ("sk-ant-", f"api03-{mixed(40)}_-{mixed(51)}AA"),
    "Atlassian": ("ATATT3", f"{mixed(80)}={hexadecimal(8)}"),
    "AWS": ("AKIA", mixed(16).upper()),
    "AWS Bedrock": ("ABSK", mixed(110) + "=="),
    "AWS session": ("IQoJb3JpZ2lu", f"{mixed(40)}//+{mixed(90)}="),
    "Brevo": ("xkeysib-", f"{hexadecimal(64)}-{mixed(16)}"),
    "Buildkite": ("bkua_", hexadecimal(40)),
    "CircleCI": ("CCIPAT_", f"{mixed(22)}_{hexadecimal(40)}"),
    "Databricks": ("dapi", hexadecimal(32) + "-2"),
    "DigitalOcean": ("dop_v1_", hexadecimal(64)),
    "Discord": ("MT", f"{mixed(24)}.{mixed(6)}.{mixed(38)}"),
    "Docker": ("dckr_pat_", mixed(27)),
    "Doppler": ("dp.st.", f"dev.{mixed(43)}"),
    "ElevenLabs and others": ("sk_", hexadecimal(48)),
    "Figma": ("figd_", mixed(40)),
    "Fly.io": ("fo1_", mixed(43)),
    "GitHub": ("ghp_", mixed(36)),
    "GitHub, fine-grained": ("github_pat_", f"{mixed(22)}_{mixed(59)}"),
    "GitLab": ("glpat-", mixed(20)),
    "Google": ("AIza", mixed(35)),
    "Google OAuth": ("ya29.", mixed(120)),
    "Grafana": ("glsa_", f"{mixed(32)}_{hexadecimal(8)}"),
    "Groq": ("gsk_", mixed(52)),
    "HashiCorp Vault": ("hvs.", mixed(24)),
    "Heroku": ("HRKU-", mixed(60)),
    "HubSpot": ("pat-na1-", "550e8400-e29b-41d4-a716-446655440000"),
    "Hugging Face": ("hf_", mixed(34)),
    "JWT": ("eyJ", f"{mixed(17)}.eyJ{mixed(40)}.{mixed(43)}"),
    "LangSmith": ("lsv2_pt_", f"{hexadecimal(32)}_{hexadecimal(10)}"),
    "Linear": ("lin_api_", mixed(40)),
    "Mailchimp": (hexadecimal(32), "-us21"),
    "Mailgun": ("key-", hexadecimal(32)),
    "Mapbox": ("sk.eyJ", f"{mixed(60)}.{mixed(22)}"),
    "Meta": ("EAAG", f"{mixed(40)}ZC{mixed(90)}"),
    "Microsoft Entra": ("abc8Q~", mixed(34)),
    "Netlify": ("nfp_", mixed(36)),
    "New Relic": ("NRAK-", mixed(27).upper()),
    "Notion": ("ntn_", mixed(46)),
    "npm": ("npm_", mixed(36)),
    "NVIDIA": ("nvapi-", mixed(64)),
    "OpenAI": ("sk-proj-", "Zq4_Lm8-Tx2Vb6Nr" * 10),
    "OpenAI and others": ("sk-", mixed(48)),
    "OpenAI, made up": ("sk-", "1234567890abcdef"),
    "OpenAI, the alphabet": ("sk-", "abcdefghijklmnopqrstuvwxyz"),
    "OpenRouter": ("sk-or-v1-", hexadecimal(64)),
    "password hash": ("$2b$12$", mixed(53)),
    "Perplexity": ("pplx-", mixed(48)),
    "Pinecone": ("pcsk_", f"{mixed(6)}_{mixed(63)}"),
    "PlanetScale": ("pscale_tkn_", mixed(43)),
    "Postman": ("PMAK-", f"{hexadecimal(24)}-{hexadecimal(34)}"),
    "Pulumi": ("pul-", hexadecimal(40)),
    "PyPI": ("pypi-Ag", mixed(150)),
    "Replicate": ("r8_", mixed(37)),
    "Resend": ("re_", f"{mixed(8)}_{mixed(24)}"),
    "RubyGems": ("rubygems_", hexadecimal(48)),
    "SendGrid": ("SG.", f"{mixed(22)}.{mixed(43)}"),
    "Sentry": ("sntryu_", hexadecimal(64)),
    "Shopify": ("shpat_", hexadecimal(32)),
    "Slack": ("xoxb-", f"123456789012-1234567890123-{mixed(24)}"),
    "SonarQube": ("squ_", hexadecimal(40)),
    "Square": ("sq0atp-", mixed(22)),
    "Stripe": ("sk_live_", mixed(24)),
    "Stripe webhook": ("whsec_", mixed(32)),
    "Supabase": ("sbp_", hexadecimal(40)),
    "Tailscale": ("tskey-", f"auth-{mixed(12)}-{mixed(32)}"),
    "Tavily": ("tvly-", mixed(32)),
    "Telegram": ("123456789:AA", mixed(33)),
    "Terraform": (mixed(14), f".atlasv1.{mixed(67)}"),
    "Together": ("tgp_v1_", mixed(43)),
    "Twilio": ("SK", hexadecimal(32)),
    "xAI": ("xai-", mixed(80)),
}
PLACES = ["use «{}» for task-scheduler-integration-tests.", '["«{}»"]', r"一«{}»。a\n«{}»\n"]
LEFT = """
pip install sk-learn-extras-for-python3
sk-... sk-xxxxxxxxxxxxxxxxxxxxxxxx sk-your-api-key-goes-here
hf_hub_download npm_config_registry re_compile_pattern
ASIAPACIFICHEADQUARTERS
-----BEGIN PUBLIC KEY-----
if line == "-----BEGIN PRIVATE KEY-----":
"""


def test_every_provider_has_a_case():
    assert {row[0] for row in (*KEY_FORMATS, *AMBIGUOUS_KEY_FORMATS)} <= set(KEYS)


@pytest.mark.parametrize("provider", KEYS)
def test_a_key_is_found_whole(provider):
    marked = [place.replace("{}", "".join(KEYS[provider])) for place in PLACES]
    assert [remarked(case, "secret") for case in marked] == marked


@pytest.mark.parametrize("kind", ["PRIVATE KEY", "RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
@pytest.mark.parametrize("gap", ["⏎", r"\n", "⏎    ", " "])
def test_a_private_key_is_one_finding(kind, gap):
    lines = [f"-----BEGIN {kind}-----", mixed(64), mixed(10) + "==", f"-----END {kind}-----"]
    case = f"see «{gap.join(lines)}» above"
    assert remarked(case, "secret") == case


@pytest.mark.parametrize(
    "case",
    [
        f"«AKIA{mixed(16).upper()}»,«{mixed(40)}»",
        f"https://hooks.slack.com/services/«T0123/B0456/{mixed(24)}»",
        f"https://discord.com/api/webhooks/«123456789/{mixed(68)}»",
        f"https://«{mixed(32)}»@git.example/app",
        f"ghp_{'x' * 36} AKIA{'X' * 16} sk-proj-{'x' * 24}",
        f"pk_live_{mixed(24)}",
        *cases(LEFT),
    ],
    ids=lambda case: case[:24],
)
def test_keys_by_their_place_and_near_misses(case):
    assert remarked(case, "secret") == case
