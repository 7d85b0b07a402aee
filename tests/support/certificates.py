"""A private CA, and its certificate for loopback."""

import datetime
import ipaddress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec


def certificate(name, key, issuer_key, *extensions):
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    issuer, subject = (x509.Name.from_rfc4514_string(f"CN={n}") for n in ("Test CA", name))
    builder = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
    )
    for extension in (
        *extensions,
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()),
    ):
        builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(pem.Encoding.PEM)


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    """A folder with ca.pem, and with cert.pem and key.pem for 127.0.0.1."""
    folder = tmp_path_factory.mktemp("pki")
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    authority = certificate("Test CA", ca_key, ca_key, x509.BasicConstraints(True, None), signs)
    (folder / "ca.pem").write_bytes(authority)
    (folder / "cert.pem").write_bytes(certificate("server", key, ca_key, address))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    )
    return folder
