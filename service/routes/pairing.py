"""The routes that make a pairing code, and exchange it for the token's cookie."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field

from blitzcam.service.errors import not_shared
from blitzcam.service.network.guards import token_for_cookie
from blitzcam.service.network.pairing import PairingCode
from blitzcam.service.network.pairing_page import pairing_page
from blitzcam.service.routes.dependencies import TheAccess

router = APIRouter(tags=["internal"])


class Pairing(BaseModel):
    code: str | None = Field(description="Null once it is used, has expired or has been tried too often.")


@router.get("/internal/pairing")
async def get_pairing_code(access: TheAccess) -> Pairing:
    return Pairing(code=access.pairing.digits if access.pairing and access.pairing.is_valid else None)


@router.post("/internal/pairing")
async def new_pairing_code(access: TheAccess) -> Pairing:
    """It takes the place of any earlier one."""
    if access.token is None:
        raise not_shared(409)
    access.pairing = PairingCode()
    return Pairing(code=access.pairing.digits)


# At the page's own address, which is all that a television's browser then remembers.
@router.post("/", include_in_schema=False)
async def pair(request: Request, access: TheAccess, code: Annotated[str, Form()] = "") -> Response:
    if access.token and access.pairing and access.pairing.redeem(code):
        return token_for_cookie(request, access.token, "/#/board")
    return pairing_page(request, "wrong" if access.pairing and access.pairing.is_valid else "spent")
