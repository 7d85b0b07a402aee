"""The operators' console. It changes no state."""
