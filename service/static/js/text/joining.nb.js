// The words for using other devices, in Norwegian.

export default {
  "join.title": "Bruk en annen enhet",
  "join.switch": "Slipp inn telefoner og TV-er på dette nettet",
  "join.off": "Nå er det bare denne datamaskinen som når blitzcam. Slå på for å få en kode å skanne.",
  "join.fixed": "Det er bare denne datamaskinen som når blitzcam.",
  "join.no-network": "Datamaskinen er ikke på noe nett. Koble den til wifi, eller til delt internett fra en telefon.",
  "join.code": "QR-kode som åpner blitzcam",
  "join.scan": "Skann koden med en telefon på samme wifi.",
  "join.remember": "Husk dette på dette nettverket",
  "join.waiting": "Ingen annen enhet er koblet til.",
  "join.joined": "En annen enhet er koblet til.",
  "join.trouble": "Får du ikke koblet til eller skannet?",
  "join.wifi": "Begge må være på samme wifi. Gjestenett og VPN holder ofte enheter fra hverandre.",
  "join.firewall": "Brannmuren på datamaskinen må slippe inn Python. I Windows må nettet også stå som Privat.",
  "join.awake":
    "blitzcam holder datamaskinen våken mens telefoner bruker den, men lukker du lokket, mister de kontakten.",
  "join.address": "Datamaskinen har flere adresser. Prøv en annen:",

  "pair.start": "Koble til en TV",
  "pair.again": "Hent en ny kode",
  "pair.address": "I nettleseren på TV-en går du til",
  "pair.code": "og skriver inn denne koden:",
  "pair.lasts": "Den virker én gang, innen ti minutter.",

  "secure.title": "Direktekamera krever en sikker side",
  "secure.why": "Telefoner gir bare direktekameraet til sikre sider, så blitzcam åpner en slik.",
  "secure.warning":
    "Nettleseren kommer til å advare om at tilkoblingen ikke er privat. Det er som ventet: siden kommer fra din egen datamaskin, som ingen utsteder har gått god for.",
  "secure.chrome": "I Chrome og Firefox trykker du Avansert og går videre.",
  "secure.safari": "I Safari trykker du Vis detaljer og velger å besøke nettstedet.",
  "secure.again": "Chrome spør igjen etter en uke.",
  "secure.go": "Åpne den sikre siden",

  "help.live": "Direktekamera",
  "help.live-hint":
    "Bilder virker som de er. For direktevideo går telefonen til en sikker side når du starter kameraet.",
  "help.live-then": "Da viser nettleseren en advarsel, og blitzcam forteller først hvordan du kommer forbi den.",

  "error.no-token": "Denne enheten må skanne QR-koden på nytt.",
  "error.not-this-computer": "Dette kan bare endres på datamaskinen som kjører blitzcam.",
  "error.cannot-share":
    "Andre enheter kan ikke slippes inn. Porten kan være opptatt, eller datamappen skrivebeskyttet.",
};
