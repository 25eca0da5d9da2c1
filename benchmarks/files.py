"""A browser's cache of static files, filled by following a page's links and their imports.

A cold page has some thirty files, and aiohttp would spend more on each than the server does. So
this speaks HTTP by itself, and reads each file's imports only the first time that anyone gets it.
"""

import asyncio
import gzip
import re
from collections.abc import Iterable
from urllib.parse import urljoin

from yarl import URL

from benchmarks.browser import PAGE_TIMEOUT, BadResponse, Page

# As browsers allow over HTTP/1.1.
CONNECTIONS = 6
_LINKED = re.compile(r'(?:href|src)="(/static/[^"#]+)')
_FETCHED_AHEAD = re.compile(r'id="watcher"[^>]*data-files="([^"]+)"')
_IMPORTED = re.compile(r'(?:\bfrom |^import |^@import url\()"([^"]+\.(?:js|css))"', re.MULTILINE)
_LENGTH = re.compile(rb"content-length: (\d+)")

_imports: dict[str, list[str]] = {}


class Files:
    def __init__(self, site_url: str) -> None:
        self._site = URL(site_url)
        self._held: dict[str, asyncio.Task[None]] = {}
        self._turns = asyncio.Semaphore(CONNECTIONS)
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    def __len__(self) -> int:
        return len(self._held)

    async def load(self, page: Page) -> None:
        """Until the page can run."""
        await self._fetch(_LINKED.findall(page.text))

    def fetch_ahead(self, page: Page) -> None:
        """As static/classes/waiting.js does. Nothing waits for it but a page that needs them."""
        for addresses in _FETCHED_AHEAD.findall(page.text):
            self._begin(addresses.split())

    async def hang_up(self) -> None:
        """Once all that was asked for has come."""
        try:
            await asyncio.gather(*self._held.values())
        finally:
            while self._idle:
                self._idle.pop()[1].close()

    def _begin(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            if address not in self._held:
                self._held[address] = asyncio.create_task(self._get(address))

    async def _fetch(self, addresses: Iterable[str]) -> None:
        wanted = dict.fromkeys(addresses)
        self._begin(wanted)
        for address in wanted:
            await self._held[address]

    async def _get(self, address: str) -> None:
        try:
            async with self._turns, asyncio.timeout(PAGE_TIMEOUT):
                head, body = await self._exchange(address)
        except (OSError, asyncio.IncompleteReadError) as error:
            raise BadResponse(address, f"a file failed ({type(error).__name__})") from error
        if address not in _imports:
            text = gzip.decompress(body) if b"content-encoding: gzip" in head else body
            names = _IMPORTED.findall(text.decode())
            _imports[address] = [urljoin(address, name) for name in names]
        await self._fetch(_imports[address])

    async def _exchange(self, address: str) -> tuple[bytes, bytes]:
        # The server closes a connection that has been idle for long.
        while self._idle and self._idle[-1][0].at_eof():
            self._idle.pop()[1].close()
        site = self._site
        stream = (
            self._idle.pop() if self._idle else await asyncio.open_connection(site.host, site.port)
        )
        reader, writer = stream
        headers = f"Host: {site.authority}\r\nAccept-Encoding: gzip"
        writer.write(f"GET {address} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        if not (head.startswith(b"http/1.1 200") and (length := _LENGTH.search(head))):
            writer.close()
            raise BadResponse(address, f"a file came as {head.splitlines()[0].decode()}")
        body = await reader.readexactly(int(length[1]))
        self._idle.append(stream)
        return head, body
