# Aims at the eighteen identifiers of HIPAA's Safe Harbor method. On top of `healthcare`, it hides
# dates, places smaller than a state, facilities, ages over 89, web addresses and the numbers of
# visits, claims and devices.
#
# It is an aid, not a certification. Detectors miss things, and a rare diagnosis or job can still
# identify someone, so measure it on your own notes.
version: 1
extends: healthcare

types:
  # These four are looked for only under a policy that names them.
  date: {model: token}
  place: {model: token}
  facility: {model: token}
  age: {model: token}
  custom:record_id:
    pattern: '(?i)\b(?:accession|encounter|visit|episode|admission|case|claim|specimen|sample|order|requisition|authori[sz]ation|auth|referral|rx|prescription|group|certificate|serial|s/n|sn|device|implant|udi|csn|fin|subject|study|participant|record|chart|unit|id)\.?(?: ?(?:number|no\.?|id|#))?(?: is)?[ :#]+(?P<id>(?:[A-Z]{1,5}[-/]?){0,2}\d[\dA-Z-]{3,}\d[A-Z]{0,3})\b'
    group: id
    examples: ["accession S24-118273", "serial no. PJN482913H"]
  custom:url:
    pattern: '(?i)\b(?:https?://|www\.)[^\s<>"''`)\]]*[\w/]'
    examples: ["https://portal.example/patients/4471"]

fields:
  city: place
  county: place
  admission_date: date
  discharge_date: date

tests:
  - text: A 94-year-old from Dayton, Ohio was admitted to Riverside Methodist Hospital on 3/14/2024.
    hidden: ["94", Dayton, Riverside Methodist Hospital, 3/14/2024]
    visible: [year-old, Ohio, admitted]
  - text: Her 67-year-old son has had diabetes since 2009. BP 142/88, pain 7/10, accession S24-118273.
    hidden: [S24-118273]
    visible: [67-year-old, "2009", 142/88, 7/10, accession]
  - {tool: web_search, arguments: {query: Riverside Methodist Hospital}, expect: block}
