# Danish. README.md in this folder says what each list is for.

names:
  introductions: jeg hedder
  sign_offs: hilsen
  labels: fornavn, efternavn

labels:
  birth_date: fødselsdato, født
  call: mit nummer
  fillers: er

addresses:
  street_ending: vej, gade
