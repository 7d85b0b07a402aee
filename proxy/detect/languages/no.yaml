# Norwegian. README.md in this folder says what each list is for.

dates:
  months: desember

addresses:
  street_ending: veien, vegen, vei
  street_ending_with_town: gate
