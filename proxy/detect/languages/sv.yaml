# Swedish. README.md in this folder says what each list is for.

names:
  introductions: jag heter
  sign_offs: hälsningar
  labels: förnamn, efternamn
  particles: af

labels:
  birth_date: födelsedatum, född, föddes
  call: mitt nummer
  document: körkort
  password: lösenord
  fillers: är

addresses:
  street_ending: gatan, gata, vägen, torget
