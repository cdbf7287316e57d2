// The words for backing up and restoring, in Norwegian.

export default {
  "backup.title": "Sikkerhetskopi",
  "backup.hint": "Én fil rommer alle spillene, med bilder, og dine egne kortstokker.",
  "backup.save": "Last ned en kopi",
  "backup.restore-hint":
    "Gjenoppretting legger til spillene, rundene og kortstokkene som mangler her. Ingenting her går tapt.",
  "backup.restore": "Gjenopprett fra en fil",
  "backup.restore-folder": "Gjenopprett fra en mappe",
  "backup.folder-hint": "Safari pakker ut en nedlastet kopi til en mappe.",
  "backup.restoring": "Gjenoppretter …",
  "backup.games": "{n} spill",
  "backup.rounds": ["{n} ny runde", "{n} nye runder"],
  "backup.decks": ["{n} kortstokk", "{n} kortstokker"],
  "backup.added": "La til {games} og {decks}.",
  "backup.updated": "Oppdaterte {games}.",
  "backup.gained": "Oppdaterte {games} med {rounds}.",
  "backup.parted-game":
    "Spillet med {players} fra {when} er ulikt det som ligger her, så begge er beholdt. Begge teller i rekordene til du sletter ett av dem.",
  "backup.parted-deck":
    "Kortstokken {name} er ulik den som ligger her, så begge er beholdt. Den fra kopien heter nå {other}.",
  "backup.nothing-new": "Alt i kopien er her fra før.",

  "refused.backup-foreign": "{file} er ikke en sikkerhetskopi fra blitzcam.",
  "refused.backup-several": "{file} rommer flere sikkerhetskopier. Velg én av dem.",
  "refused.backup-damaged": "{file} er skadet.",
  "refused.backup-too-large": "{file} rommer mer enn en sikkerhetskopi kan.",
  "refused.backup-newer": "{file} er laget av en nyere blitzcam. Oppgrader for å gjenopprette den.",
  "refused.backup-over-upload": "{file} er over 4 GB. Gjenopprett den med kommandoen «blitzcam restore».",
  "refused.unchanged": "Ingenting er endret.",

  "error.too-many-decks": "Det er plass til 500 egne kortstokker. Fjern én først.",
};
