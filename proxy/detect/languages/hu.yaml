# Hungarian. README.md in this folder says what each list is for.

addresses:
  street_ending: utca, u., útja
  street_ending_with_town: tér, út, u
