"""The routes of Files and Batches."""

from functools import partial

from proxy.relay.files import downloads, objects, uploads
from proxy.relay.passing import look_up
from proxy.relay.route import Route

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
)
