"""Files and Batches."""

from functools import partial

from proxy.relay.files import downloads, objects, uploads
from proxy.relay.route import Route

ROUTES: tuple[Route, ...] = (
    Route("POST /v1/files", uploads.upload),
    Route("GET /v1/files", partial(objects.list_all, "file")),
    Route("GET /v1/files/{id}", partial(objects.retrieve, "file")),
    Route("GET /v1/files/{id}/content", downloads.content),
    Route("DELETE /v1/files/{id}", objects.delete_file),
    Route("POST /v1/batches", objects.create_batch),
    Route("GET /v1/batches", partial(objects.list_all, "batch")),
    Route("GET /v1/batches/{id}", partial(objects.retrieve, "batch")),
    Route("POST /v1/batches/{id}/cancel", partial(objects.retrieve, "batch")),
)
