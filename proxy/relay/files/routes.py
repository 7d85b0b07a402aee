"""The routes of Files and Batches."""

from functools import partial

from proxy.apis.providers import ANTHROPIC
from proxy.relay.files import downloads, message_batches, objects, uploads
from proxy.relay.passing import look_up
from proxy.relay.route import Route

_MESSAGE_BATCHES = (
    ("POST", "", message_batches.create, message_batches.observe),
    ("GET", "", partial(objects.list_all, "batch"), message_batches.observe_look_up),
    ("GET", "/{id}", partial(objects.retrieve, "batch"), message_batches.observe_look_up),
    ("POST", "/{id}/cancel", partial(objects.retrieve, "batch"), message_batches.observe_look_up),
    ("GET", "/{id}/results", message_batches.results, look_up),
    ("DELETE", "/{id}", message_batches.delete, look_up),
)

ROUTES: tuple[Route, ...] = (
    Route("POST /v1/files", uploads.upload, uploads.observe),
    Route("GET /v1/files", partial(objects.list_all, "file"), look_up),
    Route("GET /v1/files/{id}", partial(objects.retrieve, "file"), look_up),
    Route("GET /v1/files/{id}/content", downloads.content, look_up),
    Route("DELETE /v1/files/{id}", objects.delete_file, look_up),
    Route("POST /v1/batches", objects.create_batch, objects.observe_batch),
    Route("GET /v1/batches", partial(objects.list_all, "batch"), look_up),
    Route("GET /v1/batches/{id}", partial(objects.retrieve, "batch"), look_up),
    Route("POST /v1/batches/{id}/cancel", partial(objects.retrieve, "batch"), look_up),
    *(
        Route(f"{method} /v1/messages/batches{path}", enforce, observe, ANTHROPIC)
        for method, path, enforce, observe in _MESSAGE_BATCHES
    ),
)
