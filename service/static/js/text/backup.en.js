// The words for backing up and restoring, in English.

export default {
  "backup.title": "Back up or restore",
  "backup.hint": "One file holds every game, with its photos, and your own decks.",
  "backup.save": "Download a backup",
  "backup.restore-hint": "Restoring adds the games, rounds and decks that aren't here. Nothing here is lost.",
  "backup.restore": "Restore from a file",
  "backup.restore-folder": "Restore from a folder",
  "backup.folder-hint": "Safari unpacks a downloaded backup into a folder.",
  "backup.restoring": "Restoring…",
  "backup.games": ["{n} game", "{n} games"],
  "backup.rounds": ["{n} more round", "{n} more rounds"],
  "backup.decks": ["{n} deck", "{n} decks"],
  "backup.added": "Added {games} and {decks}.",
  "backup.updated": "Brought {games} up to date.",
  "backup.gained": "Brought {games} up to date, with {rounds}.",
  "backup.parted-game":
    "The game of {players} from {when} differs from the one here, so both are kept. The records count both until you delete one.",
  "backup.parted-deck": "The deck {name} differs from the one here, so both are kept. The backup's is now {other}.",
  "backup.nothing-new": "Everything in it is here already.",

  "refused.backup-foreign": "{file} is not a blitzcam backup.",
  "refused.backup-several": "{file} holds several backups. Choose one of them.",
  "refused.backup-damaged": "{file} is damaged.",
  "refused.backup-too-large": "{file} holds more than a backup can.",
  "refused.backup-newer": "{file} was made by a newer blitzcam. Upgrade to restore it.",
  "refused.backup-over-upload": "{file} is over 4 GB. Restore it with the command “blitzcam restore”.",
  "refused.unchanged": "Nothing was changed.",

  "error.too-many-decks": "There is room for 500 decks of your own. Remove one first.",
};
