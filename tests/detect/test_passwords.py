import pytest

from tests.support.marked import cases, remarked

# § stands for this, so that no line here looks like a real key.
RANDOM = "Zq4Lm8Tx" + "2Vb6Nr9K" + "d3Hw7Yc1"

ENV_FILES = r"""
API_KEY_BILLING=«§»
DB_PASSWORD = «hunter2»
set PASSWORD=«hunter2»
dbPassword: '«hunter2»',
ADMIN_PASSWORD=«admin»
DB_PASSWORD=«$ecr3t!x»
DB_PASSWORD=«p(a)ss[1]x»
DB_PASSWORD=«Pässwört1»
DB_PASSWORD=${DB_PASSWORD:-«hunter2»}
SENTRY_DSN=https://«0d17b565c37bcbd895e9d92315a05c1c»@o1.ingest.example/1
aws_secret_access_key = «wJalr/§/EXAMPLEKEY»
DB_PASSWORD=«plum-Otter-71»⏎DB_PORT=5432
{"stdout":"DB_PASSWORD=«plum-Otter-71»\nowner:\n"}
export POSTGRES_PASSWORD="«correct horse battery»"
MYSQL_ROOT_PASSWORD=«sunshine» # local
REDIS_PASS='«p#ss&w0rd»'
SMTP_PWD=«Tr0ub4dor&3»
AWS_SECRET_ACCESS_KEY=«§/§»
SECRET_KEY_BASE=«§»
SECRET_KEY = '«django-insecure-x!4@k#(9z^&m=2_q»'
JWT_SECRET=«supersecret»
MAPS_KEY=«§»
APP_KEY=«base64:§=»
GITHUB_TOKEN=«§»
API_KEY_2=«§»
OPENAI_API_KEY_BACKUP=«§»
DB_PASSWORD_REPLICA=«plum-Otter-71»
ENCRYPTION_SALT=«§»
spring.datasource.password=«s3cr3t»
[db]⏎password = «sunshine»
ENV ADMIN_PASSWORD «hunter2»
$env:DB_PASSWORD = "«hunter2»"
//registry.example/:_authToken=«§»
machine api.example login me password «hunter22»
Server=db;User Id=sa;Password=«Str0ng!Pass»;Encrypt=true
AccountName=a;AccountKey=«§+§==»;EndpointSuffix=x
"""
DATA_FILES = r"""
  password: «V(ep7Nhg)g9l»
  password: «Wg6E@j4kV#a)»
{"password": "«+70T+)qtLxJ7»"}
{"password": "«(o0tLxpP4rJZ)»"}
api_keys:⏎  - «§»⏎  - «§2»
password: «Summer.2024»
  password: «my-secret-pw»
  password: «correct-horse-battery-staple»
password: «hunter2» # rotate
{password: «hunter2», user: me}
token: «abc123def456»
db:⏎  password: «hunter2»⏎  port: 5432
db:⏎  password: «sunshine»
password: «p@ss w0rd»
  - POSTGRES_PASSWORD=«postgres123»
- name: DB_PASSWORD⏎  value: "«hunter2»"
client_secret: >-⏎  «§»
data:⏎  password: «aHVudGVyMg==»
{"apiKey": "«a8f3k2m9x7q1»", "access_token": "«§»", "token_type": "bearer"}
{"pass": "«hunter2»", "pin": "«4821»"}
{"port":8080,"db_password":"«plum-Otter-71»"}
{"password": «12345678»}
{"password": "«a\"b\\c9»"}
"{\"password\": \"«hunter2»\"}"
{'passwd': '«пароль123»'}
{"auths": {"r.example": {"auth": "«dXNlcjpodW50ZXIy»"}}}
{"Name": "password", "Value": "«hunter2»"}
{"api_keys": ["«§»", "«§2»"]}
<password>«hunter2»</password>
<add key="ApiKey" value="«§»" />
<input type="password" name="p" value="«hunter2»">
password: str = "«s3cret»"
const apiKey = `«§»`;
define('DB_PASSWORD', '«hunter2»');
os.getenv("DB_PASSWORD", "«hunter2»")
smtp.login("me", "«hunter2»")
DriverManager.getConnection(url, "root", "«hunter2»")
"""
PROTOCOLS = r"""
ssh-keygen -t ed25519 -N "«s3cret phrase»"
ssh-keygen -t ed25519 -N "" -f "id"
mysql://app:«plum-Otter-71»@db1/x⏎@cached
https://app:«plum-Otter-71»@db.larkfield.example/x
redis://:«p%40ss»@cache:6379/0
root:«hunter2»@tcp(db:3306)/app
GET /v1?api_key=«§»&q=1
user=me&password=«p%40ss+w0rd»&go=1
Authorization: Bearer «a8f3k2m9x7q1z5»
authorization: basic «dXNlcjpwYXNz»
{"Authorization": "Token «§»"}
X-API-Key: «§»
x-auth-token: «550e8400-e29b-41d4-a716-446655440000»
Ocp-Apim-Subscription-Key: «0d17b565c37bcbd895e9d92315a05c1c»
Cookie: sessionid=«a1b2c3d4e5f6g7h8»; theme=dark
Set-Cookie: sid=«§»; Path=/; HttpOnly
curl -b "session=«§»" x
curl -u me:«s3cret» x
curl -H 'PRIVATE-TOKEN: «§»' x
mysql -u root -p«s3cret» app
PGPASSWORD=«s3cret» psql -h db
wget --user me --password «s3cret» x
tool --token=«§» --verbose
tool --api-key «§»
docker login -u me -p «s3cret»
docker run -e DB_PASS=«s3cret» app
sshpass -p '«s3 cret»' ssh host
redis-cli -a «s3cret» ping
kubectl create secret generic db --from-literal=password=«s3cret»
echo 'me:«s3cret»' | chpasswd
echo "«s3cret»" | docker login -u me --password-stdin
echo «s3cret» | sudo -S ls
net user admin «S3cret!» /add
smbclient //h/s -U me%«s3cret»
java -Ddb.password=«s3cret» -jar app.jar
gh secret set API_TOKEN --body "«§»"
CREATE USER app WITH PASSWORD '«s3cret»';
ALTER USER app IDENTIFIED BY '«s3cret»';
"""
SENTENCES = r"""
Password (VPN): «Wint3r!sComing»
Senha do portal: «Praia#2024»
Reset the password for kim to «Spr1ng#Rain» and told her.
Old password «Autumn2023!» fails, so I tried «Autumn2024!» too.
şifrem «Ankara06!», пароль от почты: «Zima2024!»
my password is «k(CFpeo#sY6J» ok
(the password is «Wg6E@j4kV#a»)
Your temporary password is: «xK9#mP2$»
user: bob pass: «hunter2»
the password is "«open sesame»"
Passwort: «Geheim!»
my password is «hunter2».
The password for the staging server is «Winter2024!»
Username: admin⏎Password: «letmein»
**Password:** «Tr0ub4dor»
pw: «hunter22»
wifi password is «bluebanana»
Das Passwort lautet «Sommer2024»
mot de passe : «Soleil2024»
密码：«Abc12345»
パスワードは«Abc12345»です
ｐａｓｓｗｏｒｄ＝«hunter2»
Here is my API key: «§»
my token is «§»
I changed my password to «Blue42sky» yesterday
login with admin / password «Adm1n!23»
"""
LEFT = r"""
Password hash algorithm: argon2id
password reset ticket: INC0048213
"session_id": "0b7c5a52-3f1e-4d8a-9c44-7e2f6a1b9d03"
SESSION_ID=0b7c5a52-3f1e-4d8a-9c44-7e2f6a1b9d03
given with the --password options⏎instead
CK_TOKEN_INFO_PTR   p11_kit_uri_get_token_info (uri);
apt⇥passwd⇥1:4.13+dfsg1-1+deb12u1
password = b64decode(rawV2)
password = getSha256Hash(pwd)
--seed-secret=projects/my-project/secrets/my-seed
-s OPENAI_API_KEY=sk-... x
private_key: PKCS7PrivateKeyTypes,
'secret': 'V1SecretVolumeSource',
passwd:         files
 *   token          = 1*<any CHAR except CTLs>
fields (name, passwd, gid, mem). Three⏎return scalars, the last an array
git checkout -b feature-2024
"user:password@tcp(db:3306)/app"
echo "$TOKEN" | docker login --password-stdin
密码长度至少8位，密码：不能为空
"tokens": ["Hello", "world"], "keys": ["§"]
SECRET_KEY_ID=§
PASSWORD_HASHER=argon2id
conn = open_db(password=password, token=cfg.token, max_tokens=2048)
secret = os.getenv("APP_SECRET")
url = f"mysql://{creds}@{host}:{port}/{db}"⏎@cached⏎def engine(): ...
{{secret:s_001:5873cc5722d8}} password: [SECRET]
DB_PASSWORD=${DB_PASSWORD}⏎API_KEY=<your-key>⏎TOKEN=your_token_here⏎SECRET=⏎PASSWORD=********
password: ${{ secrets.DB_PASSWORD }}
password: "{{ vault_db_password }}"
password: !vault |
password: !secret db_password
secretName: tls-cert⏎secretKeyRef:⏎  name: db⏎  key: password
PASSWORD_FILE=/run/secrets/db⏎PASSWORD_MIN_LENGTH=12⏎TOKEN_TTL=3600000
password: string;⏎token?: string⏎apiKey: Optional[str] = None
const password = req.body.password;
self.password = password
{"password": "Password", "forgot_password": "Forgot your password?"}
{"password": {"type": "string"}}
Authorization: Bearer $TOKEN
Authorization: Bearer YOUR_API_KEY
postgres://user:password@localhost/db
My password is incorrect and the password reset failed.
The secret is patience.
mysql -u root -p app
docker run -p 8080:80 app
id-token: write
PWD=/home/app
cache_key = "550e8400-e29b-41d4-a716-446655440000"
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
"integrity": "sha512-§§=="
"next_page_token": "§"
"api_key_id": "§"
"password_changed_at": "2024-03-02T10:15:00Z"
"""


@pytest.mark.parametrize(
    "case",
    [*cases(ENV_FILES), *cases(DATA_FILES), *cases(PROTOCOLS), *cases(SENTENCES), *cases(LEFT)],
)
def test_passwords(case):
    case = case.replace("§", RANDOM)
    assert remarked(case, "secret") == case
