# Estonian. README.md in this folder says what each list is for.

addresses:
  street_ending_with_town: tee
