# Personal data and secrets reach the model as tokens, and come back in full in reply text, since
# the caller sent them. Tools get no card, IBAN, ID number or secret.
version: 1
mode: enforce
detect: {names: fast, regions: [US, GB, DE]}
tokens: {style: capability, scope: request}
# Pixels hold things that OCR cannot see, such as faces, so sending them is your choice.
attachments: {documents: mask, images: block, other: block}

types:
  # Contact types
  person: {model: token, display: full}
  email: {model: token, display: full}
  phone: {model: token, display: full}
  address: {model: token, display: full}
  dob: {model: token, display: full}
  ip: {model: token, display: full}
  # Guarded types
  card: {model: token, display: full}
  iban: {model: token, display: full}
  ssn: {model: token, display: full}
  national_id: {model: token, display: full}
  secret: {model: token, display: full}
  # Tools get these five without listing them, unless you add `tools: listed`
  bank_account: {model: token, display: full}
  card_detail: {model: token, display: full}
  username: {model: token, display: full}
  device: {model: token, display: full}
  wallet: {model: token, display: full}
  # The model needs these to answer "Who was Marie Curie?"
  public_figure: {model: allow, display: full}

tests:
  - text: Write to mira.holt@larkfield.example about card 4111 1111 1111 1111.
    hidden: [mira.holt@larkfield.example, 4111 1111 1111 1111]
  - text: The Berlin office opens on 3 March 2027.
    visible: [Berlin, 3 March 2027]
  - {tool: send_email, arguments: {to: mira.holt@larkfield.example}, expect: allow}
  - {tool: send_email, arguments: {body: "card 4111 1111 1111 1111"}, expect: block}
