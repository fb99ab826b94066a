"""`gutenberg:ID`: a book from a mirror of Project Gutenberg, downloaded once.

The project's own site is for people only. Its terms send programs to the mirrors.
"""

import os
import re
import time
from email.message import Message
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.home import cache_folder
from userfiles.output import replace_file
from userfiles.version import VERSION

MIRROR_VARIABLE = "VERSEJURY_GUTENBERG_MIRROR"
DEFAULT_MIRROR = "https://gutenberg.pglaf.org"
PAUSE_SECONDS = 2.0  # between one book and the next
TIMEOUT_SECONDS = 20
LONGEST_SECONDS = 180
MAX_BOOK_BYTES = 50_000_000

_SOURCE = re.compile(r"gutenberg:\s*#?0*([1-9][0-9]{0,6})\s*", re.IGNORECASE)
_PEOPLE_ONLY = {"gutenberg.org", "www.gutenberg.org"}
_REMEDY = f"Set {MIRROR_VARIABLE} to another mirror, or save the book yourself and give its path."


def fetch_book(source: str) -> UserFile:
    if not (found := _SOURCE.fullmatch(source)):
        raise UserError(f"{source}: this is no book number. Write it as in gutenberg:1934.")
    number = found[1]
    path = cache_folder() / "gutenberg" / f"{number}.txt"
    if not path.is_file():
        mirror = _mirror()
        path.parent.mkdir(exist_ok=True)
        _wait_turn(path.parent)
        replace_file(path, _download(f"gutenberg:{number}", mirror, number))
    return UserFile(f"gutenberg-{number}.txt", path.read_bytes())


def _mirror() -> str:
    mirror = (os.environ.get(MIRROR_VARIABLE) or DEFAULT_MIRROR).strip().rstrip("/")
    address = re.match(r"https?://(?:[^/@]*@)?([^/:?#]+)", mirror, re.IGNORECASE)
    if not address or address[1].lower().rstrip(".") in _PEOPLE_ONLY:
        raise UserError(
            f"{MIRROR_VARIABLE}: {mirror!r} is not a mirror. Give an address such as "
            f"{DEFAULT_MIRROR}. Project Gutenberg's main site blocks programs."
        )
    return mirror


def _wait_turn(folder: Path) -> None:
    last = max((book.stat().st_mtime for book in folder.glob("*.txt")), default=0)
    time.sleep(min(PAUSE_SECONDS, max(0, last + PAUSE_SECONDS - time.time())))


def _download(name: str, mirror: str, number: str) -> bytes:
    # Some mirrors lack the generated editions, and hold only the files as they were posted.
    shelf = "/".join(number[:-1] or "0")
    posted = (f"{shelf}/{number}/{number}{ending}.txt" for ending in ("-0", "-8", ""))
    for path in (f"cache/epub/{number}/pg{number}.txt", *posted):
        try:
            return _get(name, f"{mirror}/{path}")
        except HTTPError as error:
            error.close()
            if error.code != 404:
                raise UserError(
                    f"{name}: {mirror} answered {error.code} {error.reason}. {_REMEDY}"
                ) from error
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise UserError(f"{name}: {mirror} cannot be reached ({cause}). {_REMEDY}") from error
    raise UserError(f"{name}: {mirror} has no such book as plain text. Check its number.")


def _get(name: str, url: str) -> bytes:
    request = Request(url, headers={"User-Agent": f"versejury/{VERSION}"})
    deadline = time.monotonic() + LONGEST_SECONDS
    data = bytearray()
    with build_opener(_StayOnMirror).open(request, timeout=TIMEOUT_SECONDS) as response:
        while chunk := response.read1(2**16):
            data += chunk
            if len(data) > MAX_BOOK_BYTES or time.monotonic() > deadline:
                raise UserError(
                    f"{name}: the download passed the limit of {MAX_BOOK_BYTES // 10**6} MB or "
                    f"{LONGEST_SECONDS} seconds. {_REMEDY}"
                )
        # Cached, half a book or a network's sign-in page would pass for the book ever after.
        if response.length or not data or response.headers.get_content_type() == "text/html":
            raise UserError(f"{name}: {url} did not send the whole book as text. {_REMEDY}")
    return bytes(data)


class _StayOnMirror(HTTPRedirectHandler):
    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: Message, newurl: str
    ) -> Request | None:
        here, there = urlsplit(req.full_url), urlsplit(newurl)
        if there.netloc != here.netloc or there.scheme not in (here.scheme, "https"):
            return None
        return super().redirect_request(req, fp, code, msg, headers, newurl)  # type: ignore[arg-type]
