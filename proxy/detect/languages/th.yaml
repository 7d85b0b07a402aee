# Thai. README.md in this folder says what each list is for.

labels:
  phone: โทร

locale:
  countries: TH
  script: thai
