# Japanese. README.md in this folder says what each list is for.

names:

labels:
  birth_date: 生年月日, 誕生日
  phone: 電話, 携帯
  card: カード番号
  code: 暗証番号, 認証コード
  document: 旅券, パスポート, 免許証, マイナンバー
  password: パスワード
