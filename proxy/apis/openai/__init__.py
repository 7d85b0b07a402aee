"""OpenAI's APIs, which many other servers speak too."""
