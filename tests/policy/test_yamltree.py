import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.errors import SetupError
from proxy.policy import yamltree
from proxy.policy.document import Source
from proxy.policy.schema import PolicyFile

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "f.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return yamltree.read_yaml(path)

    return read


def test_scalars_stay_as_typed(read):
    words = ["007", "1e3", "NO", "off", "0x1F", "1_000", "12:30", "2027-01-02", "1.10", "Null"]
    assert read(f"on: [{', '.join(words)}]")[0] == {"on": words}


@pytest.mark.parametrize(
    "text", ["a:\n  b: c\n", "\ufeffa:\r\n  b: c\r\n", "a:\r  b:\tc", "a:\n  b: c\n---\n"]
)
def test_line_ends_and_a_bom_change_nothing(read, text):
    data, root = read(text)
    assert (data, root.follow(["a", "b"])) == ({"a": {"b": "c"}}, (2, 2))


def test_aliases_and_merge_keys_work(read):
    data, root = read("a: &a\n  x: 1\n  y: 2\nb:\n  <<: *a\n  y: 3\nc: {<<: [*a]}")
    assert (data["b"], data["c"]) == ({"x": "1", "y": "3"}, {"x": "1", "y": "2"})
    assert (root.follow(["b", "x"]), root.follow(["b", "y"])) == ((2, 2), (2, 6))


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("mode: a\n\nmode: b", 3, "duplicate key 'mode', first on line 1"),
        ("a: {Bluebird, Bluebird}", 1, "duplicate key, "),
        ("a:\n\tb: Bluebird", 2, "spaces, not tabs"),
        ("a: [Bluebird,\nb: 1\nc: 2", 3, "opens on line 1"),
        ("a:\u00a0Bluebird\nb: 1", 2, "no-break space"),
        ("```yaml\na: 1\n```", 1, "Markdown fence"),
        ("a: 1\nBluebird\nb: 2", 2, "colons"),
        ('a: "Bluebird\\d"', 1, "single quotes"),
        ("a: *.Bluebird.example", 1, "single quotes"),
        ("a: *Bluebird", 1, "single quotes"),
        ("a: [!Bluebird x]", 1, "single quotes"),
        ("a:\n- &Bluebird", 2, "single quotes"),
        ("a: {b: ${Bluebird}}", 1, "single quotes"),
        ("a: !!python/name:os.getcwd ''", 1, "none is supported"),
        ("a: &a [*a]", 1, "no anchor"),
        ("[a]: b", 1, "a key must be text"),
        ("a: 1\n---\nb: 2", 2, "second document"),
        ("é: 1\nb: Bluebird\0", 2, "control character"),
        ("a: 1\nb: Bluebird é".encode("cp1252"), 2, "UTF-8"),
        ("a: 1".encode("utf-16"), 1, "UTF-8"),
        pytest.param("[" * 100 + "]" * 100, 1, "nested over 64", id="deep"),
        pytest.param(BOMB, 7, "aliases included", id="bomb"),
        pytest.param(f"a: &a {'x' * 2**20}\nb: [{'*a, ' * 20}]", 2, "aliases", id="long bomb"),
    ],
)
def test_bad_yaml_names_its_line_and_a_fix_but_no_value(read, text, line, fix):
    with pytest.raises(SetupError) as caught:
        read(text)
    message = str(caught.value)
    assert f"f.yaml:{line}: " in message
    assert fix in message
    assert "Bluebird" not in message


def test_aliases_cannot_nest_past_the_limit(read):
    chain = "".join(f"a{n + 1}: &a{n + 1} {'[' * 50}*a{n}{']' * 50}\n" for n in range(40))
    with pytest.raises(SetupError, match="nested over 64"):
        read("a0: &a0 x\n" + chain)


def test_a_huge_file_is_refused(read):
    with pytest.raises(SetupError, match="larger than 16 MB"):
        read(b"#" * (yamltree.MAX_BYTES + 1))


WORDS = [*PolicyFile.model_fields, "card", "custom:x", "terms", "ttl", "restore", "text", "<<", "1"]
PIECES = [*(f"{word}: " for word in WORDS), *WORDS, *"[]{},'\n", "\n  ", "- ", "&a ", "*a", "~"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_a_policy_or_an_error_with_a_line(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(text)
    try:
        data, source = Source.read(path)
        source.parse(PolicyFile, data)
    except SetupError as error:
        assert str(error).removeprefix(f"{path}:")[0].isdigit()
