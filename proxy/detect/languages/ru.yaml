# Russian. README.md in this folder says what each list is for.

names:

labels:
  birth_date: рождения
  document: паспорт
  password: parol

addresses:
  street_opening: ulitsa, проспект
  units: кв
