import pytest

from tests.support.marked import cases, remarked

FOUND = r"""
Write to «test@example.com».
«MIRA.HOLT@LARKFIELD.EXAMPLE», «o'brien+tax@mail.co.uk»; «j_doe-2@a-b.example.museum»
From: Support <«help@shop.example»>
[mail us](mailto:«help@shop.example»?subject=Hi)
**«mira@x.example»** or `«odo@x.example»` or '«ann@x.example»'
_«mira@x.example»_
an «jürgen.müller@bücher.example» senden
«иван@почта.рф»
GET /users?email=«mira.holt%40larkfield.example»&page=2
/login?next=%2Fu%3Femail%3D«mira%2540x.example»
«mira%2Bnews%40x.example»
<td>«mira&#64;x&#46;example»</td>
&lt;«mira&commat;x.example»&gt;
«ｍｉｒａ＠ｘ．ｅｘａｍｐｌｅ»
メールは«taro@example.jp»です
我的邮箱是«12345678@qq.com»，谢谢
🦊🦊 İß é «mira.holt@larkfield.example» 🎉 done
{"stdout":"owner:\n«mira.holt@larkfield.example»\n"}
a\n«mira\u0040x.example».
«mira [at] larkfield [dot] com» or «odo(at)quillmoor.de»
it's «mira dot holt at gmail dot com»
«mira AT larkfield DOT org»
«mira.holt @ larkfield.com»
«mira.holt@ gmail.com»
1,«a@x.example»,«b@x.example»|«c@x.example»/«d@x.example»
EMAIL=«ops@corp.internal»
b'«mira@x.example»'
well...«mira@x.example»
Send it to «mira@x.com».Thanks
25°«mira@x.example»°
«mira@x.example»--she knows
«mira\@x.example»
"""
HIDDEN_CHARACTERS = ["邮箱«m\u200bh%40x.de»。", "«mi\u00adra@\u2060x.example»\u00a0ok"]
LEFT = r"""
Co-Authored-By: an agent <noreply@anthropic.com>
icon@2x.png logo@3x.webp
npm i react@18.2.0 @types/node@latest lodash@^4.17.21 vue@next
git clone git@github.com:acme/app.git
uses: actions/checkout@v4.1.1 and acme/action@main
@app.route("/") @pytest.mark.slow
y = x@self.weight + a@b.T
systemctl start getty@tty1.service
Ciphers aes128-gcm@openssh.com
image: nginx@sha256:0d17b565c37bcbd895e9d92315a05c1c
m***@x.example
5 apples @ 1.20 each, meet @ noon.Then lunch
look at example.com
f"{user}@{domain}.com" "%s@example.com"
root@web-01:~# ls
"""


@pytest.mark.parametrize("case", [*cases(FOUND), *HIDDEN_CHARACTERS, *cases(LEFT)])
def test_emails(case):
    assert remarked(case, "email") == case
