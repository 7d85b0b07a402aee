# A billing agent reads a customer's record, opens a dispute and files a ticket. The processor
# gets the real card, the helpdesk does not, and the person sees **** 1111.
version: 1
extends: default

types:
  card: {model: token, display: partial}
  iban: {model: token, display: partial}
  ssn: {model: token, display: redact}
  national_id: {model: token, display: redact}
  secret: {model: token, display: redact}

fields:
  name: person
  first_name: person
  last_name: person
  cardholder: person
  card_number: card
  notes: text
  tax_id: withhold
  cvv: withhold
  cvc: withhold

tools:
  open_dispute:
    arguments: {card: [card]}
  file_helpdesk_ticket:
    restore: [person, email]
    denied: block

tests:
  - text: Dispute the $42.50 charge on 4111 1111 1111 1111 for mira.holt@larkfield.example.
    hidden: [4111 1111 1111 1111, mira.holt@larkfield.example]
    visible: [$42.50]
  - text: '{"notes": "moved after her divorce", "party": {"taxId": "K-5521"}, "plan": "gold"}'
    hidden: [moved after her divorce, K-5521]
    visible: [gold]
  - {tool: open_dispute, arguments: {card: "4111111111111111"}, expect: allow}
  - {tool: open_dispute, arguments: {reason: "4111111111111111"}, expect: block}
  - {tool: file_helpdesk_ticket, arguments: {from: mira.holt@larkfield.example}, expect: allow}
  - {tool: file_helpdesk_ticket, arguments: {summary: "4111111111111111"}, expect: block}
