"""Trains the name models for Chinese, Japanese, Korean, Hindi, Arabic, Turkish and Russian."""
