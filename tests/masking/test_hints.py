"""What a legend may claim."""

from tests.support.boundary import Turn


def test_a_wife_is_not_part_of_her_husband():
    turn = Turn(
        ["Mr. John Smith and Mrs. Smith"],
        detect={"names": "fast"},
        tokens={"note": "never", "hints": ["gender", "part_of"]},
    )

    assert turn.sent[1].splitlines()[1] == f"About {turn.token('Smith')}: gender=female"
