import pytest

from tests.support.marked import DETECTOR, cases, remarked

LABELLED = r"""
my username is «tbrennan77» and it is locked
login failed user=«c.delacroix» attempts=5
<wsse:Username>«mkrause7»</wsse:Username>
{"display_name":"«bartek.z»"}
User ID (SAP): «OKAF48213»
his insta is @«deepak_runs92»
Benutzername: «mkrause2»
用户名：«liming_1990»
Agent: What's your username?⏎Caller: Um, it's «bluejay_77».
"""
PLACED = r"""
File "/Users/«jennifer.albright»/work/load.py"
C:\Users\«DavidOstrowski»\source and C:\Users\«tnguyen»\Desktop
signed in as CORP\«mgarcia2» today
linkedin.com/in/«anika-sorensen-4b2a91» | github.com/«asorensen»
Accepted publickey for «dnovak» from the bastion
thanks, @«derek.halvorsen» can you own it?
7be01d33 («pedro.alvarez»   2024-05-02 17:40:19 -0500 42)
Notify Carla Mendes («cmendes») and Tom Baird.
Please disable the account «bwilliams» today.
"""
MEMBERS = r"""
Emp ID «E-204418», member ID «W284719365», policy number «MC/4482917/02»
My customer number is «1718204455».
{"member_id": 448120, "customer_id": "C-448120", "order": "A-448120"}
"""
LEFT = r"""
user = request.user⏎username: str⏎connect(user=db_user)
{"role": "user", "user": "root", "username": "admin"}
User: Hola, necesito ayuda
the user clicked login and the handle broke
/home/ubuntu/app, /Users/you/code and https://shop.example/home/offers
https://github.com/pallets/flask
@property⏎def size(self): ...⏎@app.route("/")
npm i @types/node
 * @param skb_len the length
ERROR\nretrying
use os.path for that, or numpy.ndarray and max.length here
"""


@pytest.mark.parametrize("case", [*cases(LABELLED), *cases(PLACED), *cases(MEMBERS), *cases(LEFT)])
def test_usernames(case):
    assert remarked(case, "username") == case


def test_a_login_that_is_just_a_name_stays_a_person():
    text = "Her username is Katarzyna and she cannot sign in."
    assert [finding.type for finding in DETECTOR.find(text)] == ["person"]
