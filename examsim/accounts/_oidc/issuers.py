"""What sets Google and Entra apart, and whether the settings can work. Read at each start."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from examsim._outbound.addresses import is_protected

GOOGLE = "https://accounts.google.com"

_ENTRA_HOSTS = (
    "login.microsoftonline.com",
    "login.microsoftonline.us",
    "login.partner.microsoftonline.cn",
)
_TENANT_PATH = re.compile(r"/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/v2\.0")
_PERSONAL_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")
DISCOVERY = "/.well-known/openid-configuration"


def entra_tenant(issuer: str) -> str:
    """Empty for any other provider."""
    parts = urlsplit(issuer)
    found = parts.hostname in _ENTRA_HOSTS and _TENANT_PATH.fullmatch(parts.path)
    return found[1] if found else ""


def check_settings(
    *, issuer: str, client_id: str, client_secret: str, domains: list[str], passwords_for: str
) -> None:
    needed = {"ISSUER": issuer, "CLIENT_ID": client_id, "CLIENT_SECRET": client_secret}
    wishes = {f"EXAMSIM_OIDC_{name}": value for name, value in needed.items()}
    missing = [name for name, value in wishes.items() if not value]
    wishes["EXAMSIM_OIDC_DOMAINS"] = "".join(domains)
    wishes["EXAMSIM_PASSWORD_SIGNIN"] = passwords_for.removeprefix("everyone")
    given = [name for name, value in wishes.items() if value]
    if given and missing:
        raise ImproperlyConfigured(f"{given[0]} is set, and needs {' and '.join(missing)} too.")
    if issuer:
        _check_issuer(issuer)
    for domain in domains:
        if not _DOMAIN.fullmatch(domain):
            raise ImproperlyConfigured(
                f"EXAMSIM_OIDC_DOMAINS has {domain!r}. Use whole names such as example.edu, "
                "without an @ or a *."
            )


def _check_issuer(issuer: str) -> None:
    # The value is not repeated, because it may hold a password.
    if not is_protected(issuer) or re.search(r"[?#\s]", issuer) or len(issuer) > 255:
        raise ImproperlyConfigured(
            "EXAMSIM_OIDC_ISSUER is not an address of the form https://id.example.edu/realm. "
            "It must be HTTPS, or HTTP on localhost, 127.0.0.1 or [::1]."
        )
    if issuer.endswith(DISCOVERY):
        raise ImproperlyConfigured(f"EXAMSIM_OIDC_ISSUER ends with {DISCOVERY}. Leave that off.")
    host = urlsplit(issuer).hostname
    if host in _ENTRA_HOSTS and entra_tenant(issuer) in ("", _PERSONAL_ACCOUNTS):
        raise ImproperlyConfigured(
            f"EXAMSIM_OIDC_ISSUER must name your school's own tenant: https://{host}/ID/v2.0, "
            "where ID is its Directory (tenant) ID, in lower case."
        )
