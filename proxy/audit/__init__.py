"""The chained trail and its queries."""
