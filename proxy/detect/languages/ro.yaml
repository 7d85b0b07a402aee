# Romanian. README.md in this folder says what each list is for.

addresses:
  street_opening: str, calea, bulevardul
