"""Files and Batches."""
