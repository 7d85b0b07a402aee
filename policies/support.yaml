# A support agent works with contact details. Payment data that a customer pastes reaches tickets
# and the screen only as its last digits, and passwords reach neither.
version: 1
extends: default

types:
  card: {display: partial}
  iban: {display: partial}
  ssn: {display: redact}
  national_id: {display: redact}
  secret: {model: redact, display: redact}

fields:
  first_name: person
  last_name: person
  full_name: person
  customer_name: person
  internal_notes: withhold

tools:
  "*search*":
    restore: [contact]
    query_arguments: [filter, sort, order_by]
  "*ticket*":
    restore: [contact]
    denied: partial

tests:
  - text: Order 88213 is late. Call me on +1 415 555 2671 or write to mira.holt@larkfield.example.
    hidden: [+1 415 555 2671, mira.holt@larkfield.example]
    visible: [Order 88213]
  - text: '{"firstName": "Hope", "internal_notes": "asks for refunds often", "tier": "gold"}'
    hidden: [Hope, asks for refunds often]
    visible: [gold]
  - {tool: create_ticket, arguments: {requester: mira.holt@larkfield.example}, expect: allow}
  - {tool: create_ticket, arguments: {body: "card 4111 1111 1111 1111"}, expect: partial}
  - {tool: send_email, arguments: {body: "card 4111 1111 1111 1111"}, expect: block}
