"""How long a request's values stay in memory."""

import gc

from proxy.tokens.entry import Entry
from tests.support.boundary import Turn

VALUE = "short.lived@quillmoor.example"


def entries_alive():
    return sum(type(thing) is Entry and thing.value == VALUE for thing in gc.get_objects())


def test_entries_are_freed_with_the_request_without_a_collection():
    gc.disable()
    try:
        turn = Turn(f"Write to {VALUE}.")
        assert VALUE in turn.display(
            f"{turn.token(VALUE)}, not email_1 or {{{{email:email_9:zzzz}}}}"
        )
        assert entries_alive()

        del turn

        assert not entries_alive()
    finally:
        gc.enable()
