# Chinese. README.md in this folder says what each list is for.

names:

labels:
  postcode: 邮编, 邮政编码, 郵遞區號
  birth_date: 出生, 生日
  phone: 电话, 電話, 手机, 手機, 传真
  card: 卡号, 卡號, 信用卡
  code: 验证码, 驗證碼
  document: 护照, 護照, 身份证, 身份證, 身分證, 驾驶证, 病历号
  password: 密码, 密碼, 口令, 密钥
