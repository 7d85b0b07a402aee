"""The Responses and Conversations routes."""

from proxy.apis.openai.responses import Compaction, Responses, StoredItems
from proxy.relay.passing import look_up
from proxy.relay.responses import stored
from proxy.relay.responses.calls import ConversationCall, CountingCall, ResponseCall
from proxy.relay.route import Route, model_route

_RESPONSE = "/v1/responses/{response_id}"
_CONVERSATION = "/v1/conversations/{conversation_id}"

ROUTES: tuple[Route, ...] = (
    model_route("POST /v1/responses", Responses, ResponseCall),
    model_route("POST /v1/responses/compact", Compaction, ResponseCall),
    model_route("POST /v1/responses/input_tokens", Responses, CountingCall),
    Route(f"GET {_RESPONSE}", stored.read_response, look_up),
    Route(f"DELETE {_RESPONSE}", stored.delete, look_up),
    Route(f"POST {_RESPONSE}/cancel", stored.read_response, look_up),
    Route(f"GET {_RESPONSE}/input_items", stored.read_items, look_up),
    model_route("POST /v1/conversations", StoredItems, ConversationCall),
    Route(f"GET {_CONVERSATION}", stored.read_items, look_up),
    model_route(f"POST {_CONVERSATION}", StoredItems, ConversationCall),
    Route(f"DELETE {_CONVERSATION}", stored.delete, look_up),
    Route(f"GET {_CONVERSATION}/items", stored.read_items, look_up),
    model_route(f"POST {_CONVERSATION}/items", StoredItems, ConversationCall),
    Route(f"GET {_CONVERSATION}/items/{{item_id}}", stored.read_items, look_up),
    Route(f"DELETE {_CONVERSATION}/items/{{item_id}}", stored.read_items, look_up),
)
