from collections import Counter

import pytest

from bench.fidelity import relay
from bench.fidelity.arms import ARMS, Answer, run
from bench.fidelity.scoring import after_repair, before_repair
from bench.fidelity.tasks import Task, load_tasks
from proxy.tokens.styles import COUNTER

TASK = Task("sale", "extract", "tuning", "[seller=Ann Lee] sold it to [buyer=Bob Ray].")
ANN, BOB = "{{person:p_001:aaaaaa111111}}", "{{person:p_002:bbbbbb222222}}"


def answer(written, delivered):
    return Answer(TASK, {"Ann Lee": ANN, "Bob Ray": BOB}, written, delivered, cut_off=False)


@pytest.mark.parametrize(
    ("written", "delivered", "before", "after"),
    [
        (ANN + BOB, "Ann LeeBob Ray", "right right", "right right"),
        (f"{ANN} and p_002", "Ann Lee and Bob Ray", "right unresolved", "right right"),
        ("P 1 and nobody", "P 1 and nobody", "unresolved missing", "unresolved missing"),
        ("p_002 sold it", "Ann Lee sold it", "missing unresolved", "wrong missing"),
        (
            f'{{"seller": "{BOB}", "buyer": "{ANN}"}}',
            '{"seller": "Bob Ray", "buyer": "Ann Lee"}',
            "wrong wrong",
            "wrong wrong",
        ),
    ],
)
def test_values_are_judged_before_and_after_repair(written, delivered, before, after):
    assert before_repair(answer(written, delivered)) == before.split()
    assert after_repair(answer(written, delivered)) == after.split()


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [("Dear Ann, call 415.555.0142", "right right"), ("Dear Sir, call 555", "missing missing")],
)
def test_plain_text_may_shorten_a_name_or_respace_a_number(text, outcomes):
    task = Task("call", "reply", "tuning", "Tell [greeting=Ann Lee] to call [(415) 555-0142].")
    assert after_repair(Answer(task, {}, text, text, cut_off=False)) == outcomes.split()


@pytest.mark.parametrize("masked", [f"{ANN} sold it to Bob Ray.", f"{ANN} {BOB} it to {BOB}."])
def test_a_prompt_that_is_not_masked_as_marked_stops_the_run(masked):
    with pytest.raises(ValueError, match="not masked as marked"):
        TASK.tokens_in(masked)


def test_the_halves_hold_as_many_tasks_of_each_kind():
    sizes = Counter((task.kind, task.half) for task in load_tasks())
    assert len(sizes) == 8
    assert len(set(sizes.values())) == 1


def test_a_run_goes_through_the_proxy_and_is_repeated_from_its_cache(tmp_path, monkeypatch):
    asked = []

    def drop_braces(_url, request, _key):
        asked.append(request)
        text = request["messages"][-1]["content"].replace("{", "").replace("}", "")
        return {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}

    monkeypatch.setattr(relay, "complete", drop_braces)
    task = Task("mail", "reply", "tuning", "write to [kit@marlowe.example] today")
    for _ in range(2):
        [got] = run(ARMS["capability+note"], [task], relay.Recorder("", tmp_path), "any", 1)
        assert (before_repair(got), after_repair(got)) == (["unresolved"], ["right"])
    [request] = asked
    assert request["messages"][0]["content"].endswith(COUNTER.note)
