"""Keys, and values that outlive a request."""
