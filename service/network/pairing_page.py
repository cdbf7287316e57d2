"""What a browser without the token is shown: a form for the pairing code, with no script, for old televisions."""

import re
from importlib.resources import files
from string import Template
from typing import Literal

from starlette.requests import Request
from starlette.responses import HTMLResponse

STYLE_PATH = "/static/css/pairing.css"

_WORDS = {
    "en": {
        "title": "Type the code",
        "how": "On the computer, open “Use another device” and choose “Connect a TV”.",
        "label": "Code",
        "connect": "Connect",
        "phone": "A phone can scan the QR code there instead.",
        "wrong": "That isn't the code. Try again.",
        "spent": "No code is valid now. Get a new one on the computer.",
    },
    "nb": {
        "title": "Skriv inn koden",
        "how": "På datamaskinen åpner du «Bruk en annen enhet» og velger «Koble til en TV».",
        "label": "Kode",
        "connect": "Koble til",
        "phone": "En telefon kan skanne QR-koden der i stedet.",
        "wrong": "Det er ikke riktig kode. Prøv igjen.",
        "spent": "Ingen kode gjelder nå. Hent en ny på datamaskinen.",
    },
}


def pairing_page(request: Request, fault: Literal["wrong", "spent"] | None = None) -> HTMLResponse:
    preferred = re.search(r"(?:^|,) *(en|nb|nn|no)\b", request.headers.get("accept-language", "").lower())
    language = "nb" if preferred and preferred[1] in ("nb", "nn", "no") else "en"
    words, page = _WORDS[language], files("blitzcam.service").joinpath("static/pairing.html").read_text("utf-8")
    html = Template(page).substitute(words, language=language, fault=words[fault] if fault else "")
    return HTMLResponse(html, 401, {"WWW-Authenticate": "Bearer"})
