"""Every page of the workbench on the real server, with a small and a large simulated study."""

import json
import re
import time
from contextlib import closing
from http.cookiejar import CookieJar
from statistics import median
from urllib.request import HTTPCookieProcessor, build_opener

from benchmarks.commands import SIMULATE, SIZES
from benchmarks.sites import new_site, verdict
from tests.processes import Server
from tests.studyapp.hosting.crowd import write_protocol

LIMIT_MS = 300
PAGES = (
    "import json; from studyapp.models import Study; "
    "from tests.studyapp.workbench.pages import running_pages; "
    "print(json.dumps(running_pages(Study.objects.get())))"
)


def time_pages(participants: int) -> dict[str, float]:
    """The median of five visits in ms, once the page's background work is done."""
    browser = build_opener(HTTPCookieProcessor(CookieJar()))
    with new_site() as site, closing(Server(site.environment)) as server:
        write_protocol(site.folder, participants=participants, conditions=7, poems=20, each=28)
        site.run("create", "study.toml", "--open")
        site.run("shell", "--no-imports", "--command", SIMULATE)
        paths = json.loads(site.run("shell", "--no-imports", "--command", PAGES))

        def visit(path: str, data: bytes | None = None) -> str:
            with browser.open(server.url + path, data) as response:
                return response.read().decode()

        def milliseconds(path: str) -> float:
            start = time.perf_counter()
            visit(path)
            return 1000 * (time.perf_counter() - start)

        (link,) = re.findall(r"/signin/\S+", server.start().output)
        (token,) = re.findall(r'csrfmiddlewaretoken" value="(\w+)', visit(link))
        visit(link, f"csrfmiddlewaretoken={token}".encode())
        times = {}
        for path in paths:
            start, first = time.perf_counter(), milliseconds(path)
            while 'class="job"' in visit(path):
                time.sleep(0.5)
            if (waited := time.perf_counter() - start) > 2 or first > LIMIT_MS:
                print(f"{participants:,}: {path} first in {first:.0f} ms, whole in {waited:.1f} s")
            times[path] = median(milliseconds(path) for _ in range(5))
        return times


def main() -> None:
    small, large = map(time_pages, SIZES)
    print(f"{'ms, with so many participants':<40}" + "".join(f"{size:>8,}" for size in SIZES))
    for path in small:
        print(f"{path:<40}{small[path]:8.0f}{large[path]:8.0f}")
    print(f"target: {LIMIT_MS} ms {verdict(max(large.values()) <= LIMIT_MS)}")


if __name__ == "__main__":
    main()
