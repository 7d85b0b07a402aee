# Hindi. README.md in this folder says what each list is for.

names:

labels:
  birth_date: जन्म
  phone: फ़ोन, फोन, मोबाइल
  document: आधार, पासपोर्ट
  password: पासवर्ड
