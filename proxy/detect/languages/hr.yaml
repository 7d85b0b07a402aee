# Croatian and Slovene. README.md in this folder says what each list is for.

labels:
  birth_date: rođenja

addresses:
  street_ending: ulica, cesta
