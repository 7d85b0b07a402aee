"""instructor, which gets structured output by forcing a call to a tool."""

import instructor
import pytest
from pydantic import BaseModel

from tests.clients.model import TASK, Model, use
from tests.support.chat import user
from tests.support.proxies import CARD, EMAIL


class Dispute(BaseModel):
    email: str
    card: str


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m"])
def test_an_extraction_gets_its_values(redirected, provider, model):
    provider.answer = Model(use("Dispute", email="{email[0]}", card="{card[0]}"))
    client = instructor.from_provider(model)

    with client.client:
        found = client.create(response_model=Dispute, messages=[user(TASK)], max_retries=1)

    assert found.model_dump() == {"email": EMAIL, "card": CARD}
