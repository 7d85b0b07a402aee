"""The configuration file, and policies as they reload."""
