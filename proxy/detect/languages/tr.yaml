# Turkish. README.md in this folder says what each list is for.

names:

addresses:
  street_ending: caddesi, sokak
