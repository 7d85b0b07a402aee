# Japanese. README.md in this folder says what each list is for.

names:
  introductions: 私の名前は
  labels: 氏名, 名前, フリガナ, 口座名義
  never_start_names: 何, まだ
  after_name: です, と申します, といいます
  personal_before: 氏名, 名前は, 担当の, 担当者, 患者, お客様の
  personal_after: 様, さま, さん, くん, ちゃん, 部長, 課長, と申します

labels:
  birth_date: 生年月日, 誕生日, 生まれ
  phone: 電話, 携帯, 連絡先, ケータイ, ファックス
  card: カード番号, クレジットカード, クレカ, カード
  code: 暗証番号, 認証コード, 確認コード, 認証番号, ワンタイム
  document: 旅券, パスポート, 免許証, マイナンバー, 個人番号, 免許, 保険証, 被保険者, 年金番号,
    在留カード, 診察券, 患者番号, カルテ番号
  password: パスワード, 暗号化キー, 暗号キー, pwは, パスフレーズ
  address: 住所, 送付先, 届け先, 配送先, 所在地, 自宅, 宛先
  postcode: 郵便番号, 〒
  born_after: 生まれ, 生
  member_id: 社員番号, 従業員番号, 学籍番号, 証券番号, 社員コード, 社員id, 従業員コード, 職員番号,
    契約番号
  bank_account: 口座, 普通, 当座, 振込先, 記号, ゆうちょ
  bank_branch: 店番, 支店番号, 支店コード, 記号
  card_expiry: 有効期限
  card_code: セキュリティコード
  username: ユーザー名, ユーザ名, ユーザー, ログイン, アカウント, 会員id
  vin: 車台番号
  other: 注文, 伝票, 金額, 残高, 予約, 請求, 追跡, 受付
  units: 円, 件
  customer_id: 会員番号, お客様番号
  serial: シリアル, 製造番号
  asset: 資産番号, 資産管理番号, 資産タグ, 備品番号, 端末番号
  extension: 内線

addresses:
  stop_words: 住所, 所在地, 送付先, 配送先, 届先, 宛先, 自宅, 新居, 現在

locale:
  countries: JP
  script: kana

numbers:
  native_digits: ゼロ/レイ, イチ, ニー/ニ, サン, ヨン, ゴー/ゴ, ロク, ナナ, ハチ, キュー/キュウ
