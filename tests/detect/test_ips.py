import pytest

from tests.support.marked import cases, remarked

FOUND = r"""
AssemblyVersion("3.12.4.0"); "version": "2.7.1.9"; login from «203.0.113.58»
«192.168.1.10», «10.0.0.5»:8080, «8.8.8.8» and «1.2.3.4».
«198.51.100.7» - - [02/Mar/2024:10:15:00 +0000] "GET / HTTP/1.1" 200 512
X-Forwarded-For: «203.0.113.5»,«198.51.100.17»
http://«172.16.4.20»:3000/health
inet «192.168.1.23»/24
«10.0.0.1»-«10.0.0.9»
IP «192.168.1.5».52344 > «198.51.100.7».443
«203[.]0[.]113[.]9»
«203%2E0%2E113%2E9»
地址«２０３．０．１１３．９»。
client: «5.9.12.20»
Failed password for root from «5.9.12.20» port 22
[«2001:db8::1»]:80 and «2001:0DB8:85A3:0000:0000:8A2E:0370:7334»
«fe80::1ff:fe23:4567:890a»%eth0
«::ffff:203.0.113.9»
addr:«2a02:8108:1140:945::2»
«2001%3Adb8%3A%3A8a2e%3A370»
client_«203.0.113.9».log
"""
LEFT = r"""
2024-03-02 10:15:00 550e8400-e29b-41d4-a716-446655440000
univ.ObjectIdentifier('2.5.4.41'), OID_EDDSA = '1.3.101.112', ?doi=10.1.1.4.6927
// 27.4.2.6  Callbacks, per 17.4.4.4 para. 2
engine `11.2.0.2.v2`
GCE_METADATA_IP=169.254.169.254
127.0.0.1 127.1.2.3 ::1 0.0.0.0 255.255.255.0 10.0.0.0/8 2001:db8::/32
v1.2.3.4, version 10.0.19.1, Chrome/120.0.0.0, numpy==1.26.4.1
upgraded to 12.1.0.2
libfoo-1.2.13.4.tar.gz
see section 4.2.1.3
1.3.6.1.4.1.311 and 999.1.1.1
«device:00:1a:2b:3c:4d:5e» at 10:15:00
std::vector, a[1::2], Face::add, dead::beef
Oracle 19.3.0.0 and Windows 10.0.19045.3803
"""


@pytest.mark.parametrize("case", [*cases(FOUND), *cases(LEFT)])
def test_ips(case):
    assert remarked(case, "ip") == case
