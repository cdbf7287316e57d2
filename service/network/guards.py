"""Turns away other sites, other names for this computer, and other devices without the token."""

import re
from ipaddress import IPv6Address, ip_address
from time import monotonic

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blitzcam.service.errors import RefusalError, not_shared
from blitzcam.service.network.access import Access
from blitzcam.service.network.addresses import own_names
from blitzcam.service.network.pairing_page import STYLE_PATH, pairing_page

COOKIE_LIFETIME_S = 365 * 24 * 3600

_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::\d{1,5})?")
_ICON = re.compile(r"/static/icon(-\d+\.png|\.svg)")
"""A phone fetches the home screen's icon without its cookies."""
_HEADERS = {
    # The browser itself then keeps the page from loading or sending anything elsewhere.
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guards:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._answer_at_the_door(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send_with_headers)

    def _answer_at_the_door(self, request: Request) -> Response | None:
        if not self._is_own_host(request):
            return RefusalError(403, "foreign-host", "The Host header doesn't name this computer.").response()
        if _is_from_another_site(request):
            return RefusalError(403, "foreign-origin", "Requests from another site's Origin are refused.").response()
        path = request.scope["path"]
        if path == "/" and self._access.admits(token := request.query_params.get("token", "")):
            return token_for_cookie(request, token, "/")
        if is_this_computer(request):
            return None
        if self._access.token is None:
            return not_shared(403).response()
        if any(map(self._access.admits, _tokens(request))):
            self._access.visited_at = monotonic()
            return None
        if _ICON.fullmatch(path) or path == STYLE_PATH or (path == "/" and request.method == "POST"):
            return None
        if path == "/" and "text/html" in request.headers.get("accept", ""):
            return pairing_page(request)
        advice = "This device needs the access token. Scan the QR code on the computer that runs blitzcam."
        return RefusalError(401, "no-token", advice, {"WWW-Authenticate": "Bearer"}).response()

    def _is_own_host(self, request: Request) -> bool:
        """Any other name could be a site's own, pointed at this computer to get round the same-origin rule."""
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        name = host and (host[1] or host[2])
        arrived_at = (request.scope.get("server") or ("",))[0]
        return name in own_names(lan=self._access.token is not None) or (name == arrived_at and _is_address(arrived_at))


def _is_from_another_site(request: Request) -> bool:
    origin = request.headers.get("origin")
    if origin is not None:
        return origin.lower() != f"{request.scope['scheme']}://{request.headers['host']}".lower()
    # An image or a script tag sends no Origin. A link to the page is fine.
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and request.scope["path"] != "/"


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def is_this_computer(request: Request) -> bool:
    if request.client is None or not _is_address(request.client.host):
        return False
    address = ip_address(request.client.host)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    own_end = (request.scope.get("server") or ("",))[0]
    return address.is_loopback or request.client.host == own_end


def _cookie_name(request: Request) -> str:
    # A plain page can't replace a Secure cookie, so each scheme has its own.
    return f"blitzcam-{request.scope['scheme']}"


def _tokens(request: Request) -> tuple[str | None, ...]:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    return request.cookies.get(_cookie_name(request)), bearer if scheme.lower() == "bearer" else None


def token_for_cookie(request: Request, token: str, then: str) -> Response:
    """The redirect takes the token out of the address bar."""
    response = RedirectResponse(then, 303)
    secure = request.scope["scheme"] == "https"
    response.set_cookie(_cookie_name(request), token, COOKIE_LIFETIME_S, secure=secure, httponly=True, samesite="lax")
    return response
