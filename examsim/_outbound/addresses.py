"""Which other servers' addresses may be trusted with a secret."""

from urllib.parse import urlsplit

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_protected(url: str) -> bool:
    """HTTPS, or HTTP that never leaves this machine."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return False
    # A browser reads a backslash as a slash, and so would see another host.
    if not parts.hostname or "@" in parts.netloc or "\\" in url or not url.isprintable():
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
