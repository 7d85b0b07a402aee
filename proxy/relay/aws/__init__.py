"""Signs requests for Bedrock with the proxy's own AWS credentials, for those who may use them."""
