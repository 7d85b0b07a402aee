"""What a person and each tool get: reply text and tool calls, with values put back."""
