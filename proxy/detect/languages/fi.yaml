# Finnish. README.md in this folder says what each list is for.

labels:
  birth_date: syntymäaika
  phone: puhelin

addresses:
  street_ending: katu, kuja
  street_ending_with_town: tie
