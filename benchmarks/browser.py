"""One person's browser: cookies, a kept connection, and the headers that a real one sends."""

import io
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import aiohttp
from aiohttp.abc import AbstractCookieJar
from yarl import URL

from benchmarks.reporting import Failure

PAGE_TIMEOUT = 120
# The server closes a connection after 60 idle seconds. A browser that loses that race sends its
# request again unseen; this one closes first, so that it never has to hide a failure.
SERVER_IDLE_SECONDS = 60
IDLE_SECONDS = SERVER_IDLE_SECONDS - 3


class BadResponse(Failure):
    """A request failed, or its answer was not the right one."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path}: {problem}")
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    text: str

    def expect(self, wanted: str, *, times: int | None = None) -> Self:
        found = self.text.count(wanted)
        if not found or (times and found != times):
            raise BadResponse(self.path, f"{wanted!r} appears {found} times, not {times or 1}")
        return self


class Browser:
    def __init__(self, site_url: str, *, patience: int = PAGE_TIMEOUT) -> None:
        self._site, self._patience = URL(site_url), patience
        # Whose pages these are, which site.js sends with each of htmx's requests.
        self.page_user = ""
        # "Unsafe" lets an IP address have cookies.
        self._session = self._connected(aiohttp.CookieJar(unsafe=True))
        cookies = {"time_zone": "Europe%2FLondon", "csrftoken": secrets.token_hex(16)}
        self._session.cookie_jar.update_cookies(cookies, self._site)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._session.close()

    async def hang_up(self) -> None:
        """As after a silence: the next request needs a new connection."""
        await self._session.close()
        self._session = self._connected(self._session.cookie_jar)

    async def get(self, path: str) -> Page:
        return await self._request("GET", path, None, {}, self._patience)

    async def poll(self, path: str) -> Page:
        """As `hx-get`. The page is empty when there is nothing new."""
        return await self._request("GET", path, None, {"HX-Request": "true"}, self._patience)

    async def submit(self, path: str, **fields: str) -> Page:
        """A form, followed to the page that it leads to."""
        form = {"csrfmiddlewaretoken": self._csrf_token, **fields}
        return await self._request("POST", path, form, {"Origin": str(self._site)}, self._patience)

    async def upload(self, path: str, field: str, name: str, content: bytes) -> Page:
        form = aiohttp.FormData({"csrfmiddlewaretoken": self._csrf_token})
        form.add_field(field, io.BytesIO(content), filename=name)
        return await self._request("POST", path, form, {"Origin": str(self._site)}, self._patience)

    async def htmx(self, path: str, form: Mapping[str, str], *, page: str, patience: int) -> Page:
        headers = {
            "Origin": str(self._site),
            "X-CSRFToken": self._csrf_token,
            "HX-Request": "true",
            "HX-Current-URL": f"{self._site}{page}",
            **({"X-Page-User": self.page_user} if self.page_user else {}),
        }
        return await self._request("POST", path, form, headers, patience)

    async def sign_in(self, username: str, password: str, *, then: str) -> Page:
        path = f"/accounts/login/?next={then}"
        (await self.get(path)).expect('name="password"')
        page = await self.submit(path, username=username, password=password, next=then)
        if page.path != then:
            raise BadResponse(path, "signing in was refused")
        return page

    def _connected(self, cookies: AbstractCookieJar) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            self._site,
            connector=aiohttp.TCPConnector(keepalive_timeout=IDLE_SECONDS),
            cookie_jar=cookies,
            headers={"Accept-Encoding": "gzip"},
        )

    @property
    def _csrf_token(self) -> str:
        return self._session.cookie_jar.filter_cookies(self._site)["csrftoken"].value

    @property
    def cookies(self) -> dict[str, str]:
        return {cookie.key: cookie.value for cookie in self._session.cookie_jar}

    def keep_cookies(self, cookies: Mapping[str, str]) -> None:
        self._session.cookie_jar.update_cookies(cookies, self._site)

    async def _request(
        self,
        method: str,
        path: str,
        form: Mapping[str, str] | aiohttp.FormData | None,
        headers: Mapping[str, str],
        seconds: int,
    ) -> Page:
        timeout = aiohttp.ClientTimeout(seconds)
        request = self._session.request(method, path, data=form, headers=headers, timeout=timeout)
        try:
            async with request as response:
                body = await response.read()
        except TimeoutError:
            raise BadResponse(path, "timed out") from None
        except aiohttp.ClientError as error:
            raise BadResponse(path, f"connection failed ({type(error).__name__})") from error
        if response.status != 200 and not (response.status == 204 and "HX-Request" in headers):
            raise BadResponse(path, f"status {response.status}")
        return Page(response.url.path, body.decode(errors="replace"))
