"""One module per wire format: where its texts are and how it streams."""
