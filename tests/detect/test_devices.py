import pytest

from tests.support.marked import cases, remarked

FOUND = r"""
DHCPACK to «f0:18:98:4c:aa:21», or «A4-83-E7-2B-19-C0», or «3c7d.0a91.e4b2»
MAC address «a483e72b19c0»
MAC «001122804913», hwaddr «0011-2280-4913»
Asset tag: «WS-20318», inventory no. «IT/2022/318»
I picked up loaner «POOL-031» and the sticker on my laptop says «NB 20318»
Computer name: «LDN-PC-2031»
the serial on the charger is «C4H2031XQ», serial «5cd2031kq9»
资产编号是«PC-2031»，序列号«PF2K0318»
серийник «PF2K0318», мак «f0189820318c»
the van, «182-KE-2031», hit a bike, «MH 12 QK 2031»
IMEI «35 391210 482913 7»
«1HGCM82633A004352» was sold
VIN: «WVWZZZ1KZAW482913»
license plate TX «RBK-4417»
my car (reg «LD68 XKP») was hit by «YT19 BNE»
Kennzeichen «M-AB 1234»
车牌«粤B·12D45»
차량번호 «12가 3456»
машина «А123ВС777» стоит во дворе
«06 BK 4471» plakalı araç
"""
LEFT = r"""
ff:ff:ff:ff:ff:ff and 00:00:00:00:00:00
MD5:16:27:ac:a5:76:28:2d:36:63:1b:56:4d:eb:df:a6:48
10-11-12-13-14-15
build ABCDEFGH123456789
git tag V2024 and reg R12
a 96-well plate, plate 12
flight BA12 JFK
an asset 250000 in value, and asset code FY2024
the laptop XPS 9310, a desktop RTX4090 and ticket label INC-20318 for the printer
git tag REL-2031
machine name: X86
the mac took 120318447190 cycles
"""


@pytest.mark.parametrize("case", [*cases(FOUND), *cases(LEFT)])
def test_devices(case):
    assert remarked(case, "device") == case
