from bench.crashes import Outcome, run


def test_killing_the_proxy_loses_nothing_that_the_provider_saw(tmp_path):
    outcome = run(tmp_path, kills=3, seed=1)

    assert outcome.requests >= 3
    assert outcome == Outcome(outcome.requests, lost_entries=0, lost_records=0, chain_intact=True)
