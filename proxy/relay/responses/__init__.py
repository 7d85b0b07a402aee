"""The Responses and Conversations routes."""

from proxy.relay.responses import handlers
from proxy.relay.route import Route

ROUTES: tuple[Route, ...] = (
    Route("POST /v1/responses", handlers.create),
    Route("POST /v1/responses/compact", handlers.compact),
    Route("POST /v1/responses/input_tokens", handlers.count_tokens),
    Route("GET /v1/responses/{response_id}", handlers.read_response),
    Route("DELETE /v1/responses/{response_id}", handlers.delete),
    Route("POST /v1/responses/{response_id}/cancel", handlers.read_response),
    Route("GET /v1/responses/{response_id}/input_items", handlers.read_items),
    Route("POST /v1/conversations", handlers.write_conversation),
    Route("GET /v1/conversations/{conversation_id}", handlers.read_items),
    Route("POST /v1/conversations/{conversation_id}", handlers.write_conversation),
    Route("DELETE /v1/conversations/{conversation_id}", handlers.delete),
    Route("GET /v1/conversations/{conversation_id}/items", handlers.read_items),
    Route("POST /v1/conversations/{conversation_id}/items", handlers.write_conversation),
    Route("GET /v1/conversations/{conversation_id}/items/{item_id}", handlers.read_items),
    Route("DELETE /v1/conversations/{conversation_id}/items/{item_id}", handlers.read_items),
)
