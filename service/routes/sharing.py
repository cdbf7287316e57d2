"""The page's routes that bring other devices in: the switch, the QR code, HTTPS and the home screen's manifest."""

import json
from importlib.resources import files
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from blitzcam.service.errors import RefusalError, not_shared
from blitzcam.service.network.access import Access, is_remembered, kept_token, set_remembered
from blitzcam.service.network.addresses import ServeError
from blitzcam.service.network.guards import is_this_computer
from blitzcam.service.network.listeners import Listeners
from blitzcam.service.network.qr import qr_png
from blitzcam.service.routes.dependencies import TheAccess

CONNECTED_WITHIN_S = 60
"""An open page asks for changes far more often than this."""

_UNSTORED = {"Cache-Control": "no-store"}

router = APIRouter()


class Switch(BaseModel):
    on: bool
    remembered: bool = Field(default=False, description="Whether it is on at each start on this network.")


class Sharing(Switch):
    switchable: bool = Field(description="Only this computer may turn it on or off.")
    links: list[tuple[str, str]] = Field(description="Each address and its link with the token, the likeliest first.")
    connected: bool = Field(description="Another device has got through lately.")


class Link(BaseModel):
    url: str


@router.get("/sharing")
def sharing(access: TheAccess, request: Request) -> Sharing:
    return Sharing(
        on=access.token is not None,
        remembered=access.listeners is not None and is_remembered(access.listeners.folder),
        switchable=access.listeners is not None and is_this_computer(request),
        links=list(access.join_urls().items()),
        connected=access.visited_within(CONNECTED_WITHIN_S),
    )


@router.put("/sharing", status_code=204)
async def switch_sharing(switch: Switch, access: TheAccess, request: Request) -> None:
    if not is_this_computer(request):
        raise RefusalError(403, "not-this-computer", "Only the computer that runs blitzcam can change this.")
    listeners = _listeners(access)
    token = kept_token(listeners.folder) if switch.on else None
    await listeners.share(switch.on)
    if token != access.token:
        access.token, access.visited_at, access.pairing = token, None, None
    set_remembered(listeners.folder, switch.on and switch.remembered)


@router.post("/sharing/https")
async def open_https(access: TheAccess, request: Request) -> Link:
    """Where the asking device finds the page over HTTPS. Its cookie doesn't hold there, so the link has the token."""
    url = await _listeners(access).secure_url(request.url.hostname or "")
    return Link(url=f"{url}?token={access.token}" if access.token else url)


@router.get("/join.png", response_class=Response, responses={200: {"content": {"image/png": {}}}})
def join_code(access: TheAccess, address: str = "") -> Response:
    urls = access.join_urls()
    if not urls:
        raise not_shared(404)
    return Response(qr_png(urls.get(address) or next(iter(urls.values()))), media_type="image/png", headers=_UNSTORED)


@router.get("/manifest.webmanifest", include_in_schema=False)
def manifest(access: TheAccess) -> Response:
    """On an iPhone, a page on the home screen keeps cookies of its own, so it starts with the token."""
    fields: dict[str, Any] = json.loads(files("blitzcam.service").joinpath("static/manifest.webmanifest").read_bytes())
    if access.token:
        fields["start_url"] = f"/?token={access.token}"
    return JSONResponse(fields, media_type="application/manifest+json", headers=_UNSTORED)


def _listeners(access: Access) -> Listeners:
    if access.listeners is None:
        raise ServeError("Only a service that `blitzcam serve` started can be shared.")
    return access.listeners
