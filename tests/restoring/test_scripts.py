"""`syntax: javascript`, under the `coding` policy, as Codex's `exec` tool uses it."""

import json
import shutil
import subprocess

import pytest

from proxy.errors import RefusalError
from proxy.explain.explanation import explain
from tests.support import responses
from tests.support.boundary import Turn, policy_of
from tests.support.proxies import PASSWORD

SECRET = "pl\\vum'`${x}\"-Otter"
PERSON = "Sean O'Brien"
# Prints the calls that a script makes.
HARNESS = """
const calls = [];
const tools = new Proxy({}, {get: (_, name) => async (given) => calls.push([name, given])});
const text = (given) => calls.push(["text", given]);
%s
console.log(JSON.stringify(calls));
"""


@pytest.fixture
def turn():
    record = json.dumps({"key": SECRET, "name": PERSON})
    return Turn(record, extends="coding", fields={"key": "secret", "name": "person"})


def restored(turn, script):
    script = script.replace("@secret", turn.token(SECRET)).replace("@person", turn.token(PERSON))
    return turn.call_text("exec", script, free_text=True)


def refusal_of(turn, script):
    with pytest.raises(RefusalError) as refusal:
        restored(turn, script)
    return refusal.value.code


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_each_tool_gets_exactly_its_value(turn):
    script = r"""// @exec: {"max_output_tokens": 99}
    await tools.apply_patch("é\n+KEY=@secret\u{1F98A}\x41\
");
    await Promise.all([tools.apply_patch('+KEY=@secret'), tools.apply_patch(`+KEY=@secret\n`)]);
    await (async () => {
      const result = await tools.exec_command({"cmd": "printf %s @person", login: false});
      await tools.exec_command({cmd: `printf %s '@person'`});
      text(`${[result][0] && "for"} @person`);
    })();
    """
    command = ["node", "--input-type=module", "-e", HARNESS % restored(turn, script)]

    *patches, first, second, said = json.loads(subprocess.check_output(command))

    line = f"+KEY={SECRET}"
    assert [patch for _, patch in patches] == [f"é\n{line}🦊A", line, f"{line}\n"]
    for _, given in (first, second):
        assert subprocess.check_output(["sh", "-c", given["cmd"]], text=True) == PERSON
    assert said == ["text", f"for {PERSON}"]
    assert ("restore", "secret:s_001", "apply_patch.input", "full") in turn.decisions()


@pytest.mark.parametrize(
    "script",
    [
        'tools.exec_command({cmd: "echo @secret"})',
        'tools.unknown({a: "@secret"})',
        'const patch = "@secret"; tools.apply_patch(patch)',
        'tools.apply_patch(leak("@secret"))',
        'tools.apply_patch(kept = "@secret")',
        'tools.apply_patch("@secret" + x)',
        "tools.apply_patch(`@secret ${x}`)",
        "tools.apply_patch(String.raw`@secret`)",
        'tools.apply_patch({"@secret": 1})',
        'other.apply_patch("@secret")',
        'tools["apply_patch"]("@secret")',
        'tools.apply_patch("@secret") // @secret',
        'tools.apply_patch("@secret"',
        'const f = () => tools.apply_patch("@secret"); text(`${f}`)',
        '(function f() { text("" + f); tools.apply_patch("@secret") })()',
        'text(class { a = tools.apply_patch("@secret") })',
        *(
            f'{opening}; tools.apply_patch("@secret")'
            for opening in (
                "const tools = {apply_patch: text}",
                "const {tools} = fake",
                "tools.apply_patch = text",
                "Object.assign(tools, fake)",
                "t\\u006fols.apply_patch = text",
                "eval(code)",
                "with (fake) {}",
                "globalThis.x = 1",
                "this.x = 1",
                "new Function(code)",
                "text.constructor(code)",
                'text["constr" + "uctor"](code)',
                'const {"constructor": make} = text',
                "const {[key]: make} = text",
                "Object.prototype.toJSON = text",
                "text(import.meta.url)",
                'await import("fs")',
                "text(arguments)",
            )
        ),
    ],
)
def test_any_other_token_is_judged_by_the_scripts_own_rule(turn, script):
    assert refusal_of(turn, script) == "tool_not_authorized"


@pytest.mark.parametrize(
    "script",
    [
        "tools.exec_command({cmd: `grep ${x} @person`})",
        "tools.exec_command({cmd: \"bash -c 'echo @person'\"})",
        "text(String.raw`@person`)",
        "/* @person */",
        'text("@person"',
    ],
)
def test_a_value_that_cannot_be_quoted_refuses_the_script(turn, script):
    assert refusal_of(turn, script) == "unsafe_value"


def test_a_script_without_tokens_is_untouched(turn):
    script = "const a = 'x\\x41' + `\\u{41}${b}`; tools.f({k: [1, /\"/]}); // é \ud83e"

    assert restored(turn, script) == script
    assert restored(turn, "[" * 5000 + "]" * 5000) == "[" * 5000 + "]" * 5000


def test_explain_names_the_rule_of_the_tool_that_gets_the_value():
    arguments = json.dumps({"input": f'tools.apply_patch("+DB_PASSWORD={PASSWORD}\\n")'})

    explanation = explain(policy_of(extends="coding"), arguments, "exec")

    [ruling] = (r for r in explanation.findings[0].rulings if r.boundary == "tool")
    assert (ruling.subject, ruling.action) == ("apply_patch.input", "full")
    assert explanation.tool.text == arguments


def test_a_patch_to_an_env_file_goes_there_and_back(serve, provider, stream):
    def answer(got):
        script = f'await tools.apply_patch("@@\\n-DB_PASSWORD={got.token("secret")}\\n")'
        call = responses.item("custom_tool_call", name="exec", call_id="c", input=script)
        return responses.reply(got, call)

    provider.answer = answer
    client, opening = (
        serve("coding").client(),
        {"role": "user", "content": f"DB_PASSWORD={PASSWORD}"},
    )

    [call] = responses.ask(client, [opening], stream=stream, store=False).output
    responses.ask(client, [opening, call.to_dict()], store=False)

    assert call.input == f'await tools.apply_patch("@@\\n-DB_PASSWORD={PASSWORD}\\n")'
    assert provider.last.text.count(provider.last.token("secret")) == 2
