"""A self-signed certificate that phones will take, kept so that they are warned about it as seldom as can be."""

import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from blitzcam.service.storage.writing import write_whole

CERTIFICATE_NAME = "https.pem"
# iOS refuses a certificate that lasts over 825 days.
LIFETIME = timedelta(days=800)
RENEWED_WITHIN = timedelta(days=30)


def kept_certificate(folder: Path, names: Sequence[str]) -> Path:
    """A PEM file with a key and its certificate, made anew if it lacks one of the names or is about to expire."""
    path, wanted = folder / CERTIFICATE_NAME, [_alternative_name(name) for name in names]
    if not _still_serves(path, wanted):
        write_whole(path, _new_pem(wanted), private=True)
    return path


def _alternative_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def _still_serves(path: Path, wanted: Sequence[x509.GeneralName]) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        named = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    return set(wanted) <= set(named) and certificate.not_valid_after_utc > datetime.now(UTC) + RENEWED_WITHIN


def _new_pem(names: Sequence[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "blitzcam")])
    start = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
