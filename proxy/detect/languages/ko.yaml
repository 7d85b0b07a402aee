# Korean. README.md in this folder says what each list is for.

names:

labels:
  postcode: 우편번호
  birth_date: 생년월일, 생일
  phone: 전화, 휴대폰, 연락처
  card: 카드번호
  code: 인증번호
  document: 여권, 주민등록, 운전면허
  password: 비밀번호
