"""Who may use the proxy's AWS credentials, and where they may be sent."""

import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import ClientError

from proxy.apis.providers import PROVIDERS
from proxy.config.loading import load_config
from proxy.errors import RefusalError
from proxy.relay.aws.credentials import AwsCredentials
from proxy.relay.aws.signing import AwsSigning
from tests.support import bedrock
from tests.support.bedrock import ACCESS_KEY, SECRET_KEY, checked, converse, user
from tests.support.proxies import EMAIL, digest

PATH = "/model/m/converse"
BODY = json.dumps({"messages": [user(EMAIL)]}).encode()


@pytest.fixture(autouse=True)
def _own_credentials(monkeypatch, provider):
    for name, value in bedrock.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    provider.answer = checked(bedrock.echo)


@pytest.fixture
def keyed(serve, provider):
    teams = {
        "aws": {"keys": {"app": digest("cck_aws")}, "upstream": {"bedrock": "main"}},
        "other": {"keys": {"app": digest("cck_other")}},
    }
    return serve(teams=teams, upstreams={"main": {"url": provider.url}})


def signed_headers(url, body=BODY, service="bedrock", region="eu-west-1", **headers):
    request = AWSRequest("POST", url, data=body, headers=headers)
    SigV4Auth(Credentials(ACCESS_KEY, SECRET_KEY), service, region).add_auth(request)
    return dict(request.headers)


@pytest.mark.parametrize("keys", [(ACCESS_KEY, "a guess"), ("AKIASOMEONEELSE", SECRET_KEY)])
def test_a_signature_by_other_credentials_is_not_replaced(serve, provider, keys):
    proxy = serve(teams=bedrock.TEAMS)

    with bedrock.client(proxy, *keys) as sdk, pytest.raises(ClientError, match="own AWS cred"):
        converse(sdk, "Hi")
    assert not provider.received


def test_a_signature_holds_only_for_its_own_request_and_time(serve, provider, monkeypatch):
    proxy = serve(teams=bedrock.TEAMS)
    url = proxy.url + PATH
    right = signed_headers(url)
    wrong = [
        signed_headers(url, b"{}"),
        signed_headers(url.replace("/m/", "/cheap/")),
        signed_headers("https://bedrock-runtime.eu-west-1.amazonaws.com" + PATH),
        signed_headers(url, service="s3"),
        signed_headers(url, **{"X-Amz-Content-SHA256": "UNSIGNED-PAYLOAD"}),
        {"authorization": "AWS4-HMAC-SHA256 Credential=half"},
    ]
    an_hour_ago = datetime.now(UTC) - timedelta(hours=1)
    with monkeypatch.context() as clock:
        clock.setattr("botocore.auth.get_current_datetime", lambda: an_hour_ago)
        wrong.append(signed_headers(url))

    for headers in wrong:
        assert proxy.http.post(PATH, content=BODY, headers=headers).status_code == 401
    assert not provider.received
    assert proxy.http.post(PATH, content=BODY, headers=right).status_code == 200


def test_an_api_key_is_forwarded_and_a_caller_without_one_gets_no_signature(serve, provider):
    proxy = serve(teams=bedrock.TEAMS)
    provider.answer = bedrock.echo

    assert EMAIL in proxy.post(BODY, PATH, key="ABSKtest").text
    assert provider.last.headers["authorization"] == "Bearer ABSKtest"
    for headers in ({}, {"authorization": "Bearer cck_made_up"}):
        proxy.http.post(PATH, content=BODY, headers=headers)
        assert "authorization" not in provider.last.headers


def test_a_teams_key_works_as_a_bearer_or_an_access_key_and_never_leaves(keyed, provider):
    with bedrock.client(keyed, "cck_aws", "unused") as sdk:
        assert converse(sdk, EMAIL)[0] == [{"text": EMAIL}]
    assert keyed.post(BODY, PATH, key="cck_aws").status_code == 200

    assert [bedrock.signed_region(r) for r in provider.received] == ["eu-west-1", "us-east-1"]
    assert not any("cck_" in str(received.headers) for received in provider.received)


def test_a_team_whose_map_does_not_name_bedrock_gets_no_signature(keyed, provider):
    assert keyed.post(BODY, PATH, key="cck_other").status_code == 404
    with bedrock.client(keyed) as sdk, pytest.raises(ClientError, match="knows no team"):
        converse(sdk, "Hi")
    assert not provider.received


@pytest.mark.parametrize("policy", [{"pass_routes": ["POST /guardrail/*"]}, {"mode": "observe"}])
def test_an_unknown_route_is_never_signed(serve, provider, policy):
    proxy = serve(policy, teams=bedrock.TEAMS)
    request = {"guardrailIdentifier": "g", "guardrailVersion": "1", "source": "INPUT"}

    with bedrock.client(proxy) as sdk, pytest.raises(ClientError, match="signs only"):
        sdk.apply_guardrail(content=[], **request)
    assert not provider.received


def test_a_session_lasts_across_signatures_and_an_access_key_id_does_not_open_it(serve, provider):
    proxy, session = serve(teams=bedrock.TEAMS), {"x-coatcheck-session": "one"}
    proxy.http.post(PATH, content=BODY, headers=signed_headers(proxy.url + PATH) | session)
    token = provider.last.token("email")
    provider.answer = lambda _: bedrock.whole(token)

    again = signed_headers(proxy.url + PATH, b"{}") | session
    assert EMAIL in proxy.http.post(PATH, content=b"{}", headers=again).text
    assert EMAIL not in proxy.post(b"{}", PATH, key=ACCESS_KEY, headers=session).text
    restore = {"text": token, "for": "display"}
    assert EMAIL not in proxy.http.post("/coatcheck/v1/restore", json=restore, headers=again).text


async def default_url_for(region):
    """Where a verified caller's request would go with no configuration. Nothing is sent."""
    team = load_config(None).teams["default"]
    url = PROVIDERS["bedrock"].url_for(None, PATH)
    given = signed_headers("http://proxy" + PATH, region=region) | {"host": "proxy"}
    headers = {name.lower(): value for name, value in given.items()}
    client = SimpleNamespace(
        method="POST", path=PATH, query="", headers=headers, header_lines=headers.items()
    )
    signing = AwsSigning(AwsCredentials(), client, team, is_known=True)
    await signing.admit(BODY)
    return (await signing.prepare(team.upstreams["bedrock"], "POST", url, {}, BODY))[0]


async def test_the_signatures_region_picks_the_host():
    host = "https://bedrock-runtime.us-gov-west-1.amazonaws.com"

    assert await default_url_for("us-gov-west-1") == host + PATH


@pytest.mark.parametrize("region", ["evil.example#", "x@evil.example?", "s3-us-west-2", "s3"])
async def test_what_is_no_region_enters_no_host_name(region):
    with pytest.raises(RefusalError, match="region"):
        await default_url_for(region)
