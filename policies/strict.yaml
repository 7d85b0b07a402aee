# Nothing comes back whole. Guarded types are redacted for good, a secret refuses the request,
# contact types show in part, and no tool gets a value until you name it.
version: 1
extends: default
attachments: block
output_tools: []

types:
  person: {model: token, display: partial}
  public_figure: {model: token, display: partial}
  email: {model: token, display: partial}
  phone: {model: token, display: partial}
  address: {model: token, display: redact}
  dob: {model: token, display: redact}
  ip: {model: token, display: partial}
  text: {model: token, display: redact}
  card: {model: redact, display: redact}
  iban: {model: redact, display: redact}
  ssn: {model: redact, display: redact}
  national_id: {model: redact, display: redact}
  secret: {model: block, display: redact}
  bank_account: {model: redact, display: redact, tools: listed}
  card_detail: {model: redact, display: redact, tools: listed}
  username: {model: token, display: partial, tools: listed}
  device: {model: token, display: partial, tools: listed}
  wallet: {model: token, display: partial, tools: listed}

tools:
  "*":
    restore: []

tests:
  - text: Refund 4111 1111 1111 1111 and tell mira.holt@larkfield.example.
    hidden: [4111 1111 1111 1111, mira.holt@larkfield.example]
    visible: [Refund]
  - {tool: send_email, arguments: {to: mira.holt@larkfield.example}, expect: block}
  - {tool: get_weather, arguments: {city: Berlin}, expect: allow}
