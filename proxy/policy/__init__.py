"""A team's policy: its schema, loading and decisions."""
