"""What the benchmarks share: a provider, a bare pass-through, processes and texts."""
