from proxy.cli.run.summary import summary_of


def request(*tokens, **fields):
    return {"kind": "request", "tokens": tokens, **fields}


def test_a_value_counts_once_however_often_it_is_sent():
    first, second = ("email:e_001", "aa"), ("email:e_002", "bb")

    lines = summary_of([request(first), request(first, second, ("card:redacted", "cc"))], "run-1")

    assert lines == [
        "Coatcheck: 2 requests in run-1",
        "  Hidden: 2 email, 1 card",
        "  Refused: nothing",
    ]


def test_refusals_and_unread_media_are_told():
    records = [
        request(unread={"image": 1}),
        {"kind": "denial", "types": ["secret"], "destination": "Bash.command"},
        request(action="refused", code="request_too_large"),
        request(action="refused", code="unknown_route"),
        {"kind": "denial", "code": "unknown_route", "destination": "model"},
    ]

    assert summary_of(records, "run-1")[2:] == [
        "  Refused: 1 request_too_large, 1 secret for Bash.command, 1 unknown_route",
        "  Sent unread: image",
        "  For the reasons: coatcheck audit list --caller run-1",
    ]


def test_an_observed_run_does_not_claim_to_have_hidden_anything():
    summary = "\n".join(summary_of([request(("email:e_001", "aa"), mode="observe")], "run-1"))

    assert "the provider got every value" in summary and "Hidden" not in summary
