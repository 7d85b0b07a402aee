# Czech and Slovak. README.md in this folder says what each list is for.

labels:
  birth_date: narození, narodenia

addresses:
  street_ending: ulice, náměstí
