"""The addresses that the site's links are given out under."""

import socket
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest

from userfiles.home import home
from userfiles.output import replace_file

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
_LAST_SERVED = "last-address"


def public_url(path: str, request: HttpRequest | None = None) -> str:
    """By the public URL; failing that, as the request came, or as the server last ran."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL + path
    if request is not None:
        return request.build_absolute_uri(path)
    with suppress(FileNotFoundError):
        return (home() / _LAST_SERVED).read_text() + path
    return _origin(DEFAULT_HOST, DEFAULT_PORT) + path


def remember_address(host: str, port: int) -> None:
    """So that a command in another terminal prints links that lead to this server."""
    reachable = _network_address() if ip_address(host).is_unspecified else host
    replace_file(home() / _LAST_SERVED, _origin(reachable, port).encode())


def _origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_address() -> str:
    """This machine's address as a phone in the same room would most likely reach it."""
    import psutil

    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    for name, addresses in psutil.net_if_addrs().items():
        for entry in addresses:
            if name in up and entry.family == socket.AF_INET:
                address = ip_address(entry.address)
                if not (address.is_loopback or address.is_link_local):
                    return entry.address
    return DEFAULT_HOST
