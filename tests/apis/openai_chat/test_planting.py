from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

from proxy.apis.openai.chat import Chat
from tests.support.exempt import assert_only_listed_paths_leak


def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths():
    assert_only_listed_paths_leak("Chat Completions", Chat(), CompletionCreateParamsStreaming)
