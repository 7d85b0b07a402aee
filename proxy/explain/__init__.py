"""What `scan`, `policy explain` and the playground show."""
