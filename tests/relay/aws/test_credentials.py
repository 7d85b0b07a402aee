"""Where the proxy looks for AWS credentials. The metadata fetchers are replaced throughout."""

import pytest
from botocore import utils

from proxy.errors import RefusalError
from proxy.relay.aws.credentials import INSTANCE_ROLE_VARIABLE, AwsCredentials

ROLE = "[default]\nrole_arn = arn:aws:iam::123456789012:role/r\ncredential_source = "


@pytest.fixture
def asked(monkeypatch):
    """The metadata services that botocore has turned to."""
    asked = []

    def note(fetcher, *_, **__):
        asked.append(type(fetcher).__name__)
        return {}

    monkeypatch.setattr(utils.InstanceMetadataFetcher, "retrieve_iam_role_credentials", note)
    monkeypatch.setattr(utils.ContainerMetadataFetcher, "retrieve_full_uri", note)
    monkeypatch.setattr(utils.IMDSRegionProvider, "provide", note)
    return asked


@pytest.mark.parametrize("config", ["", ROLE + "Ec2InstanceMetadata", ROLE + "EcsContainer"])
def test_no_metadata_service_is_asked_by_default(asked, monkeypatch, tmp_path, config):
    (tmp_path / "config").write_text(config)
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://127.0.0.1:9/role")
    monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")

    with pytest.raises(RefusalError, match="AWS credentials"):
        AwsCredentials().current()
    assert not asked


def test_an_instances_role_is_used_once_it_is_asked_for(asked, monkeypatch):
    monkeypatch.setenv(INSTANCE_ROLE_VARIABLE, "1")

    with pytest.raises(RefusalError, match="no AWS credentials"):
        AwsCredentials().current()
    assert asked == ["InstanceMetadataFetcher"]


def test_a_profile_is_read_again_after_a_new_login(asked, monkeypatch, tmp_path):
    def log_in(key):
        text = f"[work]\naws_access_key_id = {key}\naws_secret_access_key = s\n"
        (tmp_path / "credentials").write_text(text)

    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    monkeypatch.setattr("proxy.relay.aws.credentials._REREAD_SECONDS", 0)
    credentials = AwsCredentials()

    for key in ("FIRST", "SECOND"):
        log_in(key)
        assert credentials.current().access_key == key
