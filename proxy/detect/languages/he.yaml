# Hebrew. README.md in this folder says what each list is for.

labels:
  birth_date: לידה
  phone: טלפון
  document: דרכון, זהות
  password: סיסמה

locale:
  countries: IL
  script: hebrew
