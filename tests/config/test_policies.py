import pytest

from proxy.config import policies
from proxy.config.loading import load_config
from proxy.config.policies import PolicyStore
from proxy.errors import SetupError

TEAMS = "policies: .\nteams: {a: {policy: own}, b: {policy: own}, c: {policy: billing}}"


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setattr(policies, "SETTLE_SECONDS", 0)
    (tmp_path / "base.yaml").write_text("extends: default")
    (tmp_path / "own.yaml").write_text("extends: base")
    (tmp_path / "config.yaml").write_text(TEAMS)
    return load_config(tmp_path / "config.yaml")


@pytest.fixture
def store(config):
    return PolicyStore(config)


def test_an_edit_to_a_parent_is_reported_once_for_each_team(store, tmp_path):
    before = store.get("a")
    assert store.refresh() == []
    (tmp_path / "base.yaml").write_text("mode: observe")
    assert store.refresh() == [("a", store.get("a"), None), ("b", store.get("b"), None)]
    assert (before.observing, store.get("a").observing) == (False, True)
    assert store.refresh() == []


def test_a_comment_moves_lines_but_is_no_change(store, tmp_path):
    (tmp_path / "own.yaml").write_text("# why\nextends: base")
    assert store.refresh() == []
    assert store.get("a").where("extends") == "own.yaml:2"


@pytest.mark.parametrize("edit", ["", "types: {card: {mod", "mode:", "tokens: {corpus: kb}", None])
def test_a_broken_edit_keeps_the_last_good_policy_until_it_is_mended(store, tmp_path, edit):
    good, file = store.get("a"), tmp_path / "own.yaml"
    if edit is None:
        file.unlink()
    else:
        file.write_text(edit)
    first, _ = store.refresh()
    assert first.policy is store.get("a") is good
    assert "own" in first.error
    assert store.refresh() == []
    file.write_text("extends: base")
    assert [reload.error for reload in store.refresh()] == [None, None]


def test_a_missing_parent_is_picked_up_when_it_appears(store, tmp_path):
    (tmp_path / "own.yaml").write_text("extends: later")
    assert "no policy named 'later'" in store.refresh()[0].error
    (tmp_path / "later.yml").write_text("mode: observe")
    assert store.refresh()[0].policy.observing


def test_a_new_file_shadows_a_shipped_policy_and_its_loss_is_an_error(store, tmp_path):
    file = tmp_path / "billing.yaml"
    file.write_text("extends: strict")
    (reload,) = store.refresh()
    assert (reload.team, reload.policy.files[0]) == ("c", file)
    file.unlink()
    assert "is gone" in store.refresh()[0].error
    assert store.get("c") is reload.policy


def test_a_file_that_is_still_growing_is_not_loaded(store, tmp_path, monkeypatch):
    good, file = store.get("a"), tmp_path / "own.yaml"
    file.write_text("mode: enforce\n")
    with monkeypatch.context() as patch:
        patch.setattr("time.sleep", lambda _: file.write_text("mode: enforce\nextends: strict"))
        assert store.refresh() == []
    assert store.get("a") is good
    assert store.refresh()[0].policy.model_action(frozenset({"secret"})) == "block"


def test_an_unexpected_failure_keeps_the_policy_and_quotes_nothing(store, tmp_path, monkeypatch):
    def fail(**_):
        raise RuntimeError("Bluebird")

    monkeypatch.setattr("proxy.policy.policy.Detector", fail)
    (tmp_path / "own.yaml").write_text("mode: observe")
    assert store.refresh()[0].error.endswith("own.yaml: could not be loaded (RuntimeError)")
    assert not store.get("a").observing


def test_a_corpus_needs_a_team_with_keys(config, tmp_path):
    (tmp_path / "base.yaml").write_text("tokens:\n  corpus: kb")
    with pytest.raises(SetupError, match=r"base\.yaml:2: a corpus needs a team with keys"):
        PolicyStore(config)


def test_the_attachments_flag_outlives_a_reload(config, tmp_path):
    store = PolicyStore(config, attachments="allow")
    (tmp_path / "own.yaml").write_text("attachments: block\nmode: observe")
    assert store.refresh()[0].policy.attachments.images == "allow"
