# Korean. README.md in this folder says what each list is for.

names:
  introductions: 제 이름은, 내 이름은
  labels: 이름, 성명, 성함, 예금주
  never_start_names: 무엇, 뭐
  after_name: 입니다, 이에요, 예요, 이고, 이라고, 라고
  personal_before: 이름은, 성명, 저는, 고객, 환자, 담당자, 직원
  personal_after: 님, 씨, 고객님, 과장, 대리, 팀장, 부장

labels:
  postcode: 우편번호
  birth_date: 생년월일, 생일, 출생
  phone: 전화, 휴대폰, 연락처, 핸드폰, 휴대전화, 폰번호, 팩스
  card: 카드번호, 카드
  code: 인증번호, 인증 번호, 인증코드
  document: 여권, 주민등록, 운전면허, 주민번호, 주민 번호, 주민 등록, 외국인등록, 외국인 등록, 면허,
    건강보험, 환자번호, 환자 번호, 등록번호, 통관, 차트번호
  password: 비밀번호, 비번, 패스워드, 암호, pw는, pw가
  address: 주소, 배송지, 거주지, 자택
  born_after: 생, 출생, 에 태어
  call: 연락, 제 번호
  member_id: 사번, 사원번호, 학번, 증권번호, 계약번호
  bank_account: 계좌, 은행, 뱅크, 농협, 신한, 국민, 우체국, 새마을금고, 입금, 대출번호
  card_expiry: 유효기간, 유효 기간
  card_code: 보안코드
  username: 아이디, 사용자명, 계정, 닉네임, 카톡, 인스타, 로그인
  vin: 차대번호
  other: 주문, 송장, 운송장, 금액, 잔액, 예약, 접수
  units: 원, 만, 명, 건
  customer_id: 회원번호, 고객번호
  serial: 시리얼, 일련번호, 제조번호
  asset: 자산번호, 자산 번호, 자산코드, 자산 태그
  hardware: 맥 주소, 맥주소
  extension: 내선

locale:
  countries: KR
  script: hangul

columns:
  people: 이름, 성명

numbers:
  native_digits: 공/영, 일, 이, 삼, 사, 오, 육, 칠, 팔, 구
