"""What one worker process keeps for all its requests: storage, threads, metrics and logs."""
