# Arabic. README.md in this folder says what each list is for.

names:
  particles: al, ben, bin, binti, bint, el, ibn

labels:
  birth_date: الميلاد
  phone: هاتف, جوال
  card: البطاقة
  document: جواز, الهوية
  password: المرور
