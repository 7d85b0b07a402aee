# Starts as it is: coatcheck serve --config config.example.yaml
# docs/configuration.md describes every key. Paths are relative to this file.
version: 1
listen: 127.0.0.1:8787
policies: ./policies
vault: sqlite # or postgresql://… for replicas
log_level: info

# Opens /metrics and /console beyond loopback.
# admin_key: ${COATCHECK_ADMIN_KEY}

# tls:
#   cert: ./tls/cert.pem
#   key: ./tls/key.pem

audit:
  retention: 90d
  stdout: false

limits:
  body_size: 32MB
  idle_timeout: 10m

upstreams:
  # With no api_key, the caller's own key is forwarded.
  openai:
    url: https://api.openai.com/v1
  anthropic:
    url: https://api.anthropic.com/v1
  # For Gemini or Bedrock, uncomment one, and add `gemini: google` or `bedrock: aws` to a team's
  # `upstream`. See docs/gemini-bedrock.md.
  # google:
  #   url: https://generativelanguage.googleapis.com
  # aws:
  #   url: https://bedrock-runtime.eu-west-1.amazonaws.com
  # paid:
  #   url: https://api.openai.com/v1
  #   api_key: ${OPENAI_API_KEY}

teams:
  default:
    policy: default
    upstream: {openai: openai, anthropic: anthropic}

  # A team with keys never holds the provider's. Uncomment this and `paid` above, then paste the
  # digest that `coatcheck keys new billing` prints.
  # billing:
  #   policy: billing
  #   upstream: paid
  #   keys:
  #     agent: "sha256:PASTE-THE-DIGEST-HERE"
