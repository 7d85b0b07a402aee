# The model reads the clinical facts but not who they are about, and no tool gets a value until
# you name it. This is a starting point, not de-identification under HIPAA: dates of care and
# places stay. The policy `clinical` hides those too.
version: 1
extends: default
attachments: block

types:
  public_figure: {model: token} # a patient can be famous
  card: {display: partial}
  iban: {display: partial}
  ssn: {display: redact}
  national_id: {display: partial}
  secret: {display: redact}
  bank_account: {display: partial, tools: listed}
  card_detail: {display: redact, tools: listed}
  username: {tools: listed}
  device: {tools: listed}
  wallet: {tools: listed}
  # These numbers have no common format, so the value includes its label. Add your own format.
  custom:mrn:
    pattern: '(?i)\b(?:MRN|medical record (?:number|no\.?))(?: is)?[ :#-]*[A-Z]{0,3}-?\d(?:-?\d){3,}\b'
    examples: ["MRN: 00482913", "medical record number A-48-2913"]
  custom:member_id:
    pattern: '(?i)\b(?:member|subscriber|insurance) (?:id|number)(?: is)?[ :#]*[A-Z]{0,4}-?\d[A-Z0-9-]{3,}\b'
    examples: ["member ID XKP88120457"]

fields:
  patient_name: person
  patient.name: person
  first_name: person
  last_name: person
  given: person
  family: person
  birth_date: dob
  date_of_birth: dob
  dob: dob
  postal_code: address
  zip: address
  mrn: custom:mrn
  medical_record_number: custom:mrn
  identifier.value: custom:mrn # in FHIR
  member_id: custom:member_id
  psychotherapy_notes: withhold

tools:
  lookup_patient:
    # A labelled record number is detected as a national_id too.
    restore: [person, public_figure, dob, custom:mrn, national_id]
  "*":
    restore: []

tests:
  - text: "MRN: 00482913, member ID XKP88120457, takes metformin 500 mg twice a day."
    hidden: ["00482913", XKP88120457]
    visible: [metformin 500 mg]
  - text: '{"family": "Holt", "birthDate": "1984-03-09", "condition": "asthma"}'
    hidden: [Holt, "1984-03-09"]
    visible: [asthma]
  - text: '{"resourceType": "Patient", "identifier": [{"use": "usual", "value": "12345"}]}'
    hidden: ["12345"]
    visible: [usual]
  - {tool: lookup_patient, arguments: {id: "MRN: 00482913"}, expect: allow}
  - {tool: web_search, arguments: {query: "MRN: 00482913"}, expect: block}
