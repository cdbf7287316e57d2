"""The tables of the database, as the steps that lead from an empty file to today's format."""

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        started_at TEXT NOT NULL,
        preset TEXT NOT NULL,
        target INTEGER NOT NULL,
        sample INTEGER NOT NULL,
        revision INTEGER NOT NULL
    );
    CREATE TABLE players (
        id TEXT PRIMARY KEY,
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        position INTEGER NOT NULL,
        name TEXT NOT NULL,
        deck TEXT,
        status TEXT NOT NULL
    );
    CREATE TABLE rounds (
        id TEXT PRIMARY KEY,
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        position INTEGER NOT NULL,
        saved_at TEXT NOT NULL,
        removed_at TEXT,
        revision INTEGER NOT NULL,
        review TEXT
    );
    CREATE TABLE scores (
        round TEXT NOT NULL REFERENCES rounds ON DELETE CASCADE,
        player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
        deck TEXT,
        centre INTEGER NOT NULL,
        blitz_left INTEGER NOT NULL,
        PRIMARY KEY (round, player)
    );
    CREATE TABLE receipts (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        key TEXT NOT NULL,
        content TEXT NOT NULL,
        PRIMARY KEY (game, key)
    );
    CREATE TABLE drafts (
        id TEXT PRIMARY KEY,
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        round TEXT REFERENCES rounds ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        touched INTEGER NOT NULL,
        review TEXT NOT NULL
    );
    CREATE TABLE photos (
        id TEXT PRIMARY KEY,
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        jpeg BLOB NOT NULL
    );
    CREATE TABLE seats (
        player TEXT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
        x REAL NOT NULL,
        y REAL NOT NULL
    );
    CREATE INDEX players_by_game ON players (game);
    CREATE INDEX rounds_by_game ON rounds (game);
    CREATE INDEX photos_by_game ON photos (game)
    """,
    # House rules, rematches, points typed directly, the pace of followed rounds, and merged spellings.
    """
    ALTER TABLE games ADD COLUMN blitz_bonus INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE games ADD COLUMN left_penalty INTEGER NOT NULL DEFAULT 2;
    ALTER TABLE games ADD COLUMN fixed_rounds INTEGER;
    ALTER TABLE games ADD COLUMN rematch TEXT REFERENCES games ON DELETE SET NULL;
    ALTER TABLE players ADD COLUMN head_start INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN blitz_pile INTEGER NOT NULL DEFAULT 10;
    ALTER TABLE players ADD COLUMN team TEXT;
    ALTER TABLE rounds ADD COLUMN photos INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rounds ADD COLUMN removed_as INTEGER;
    ALTER TABLE rounds ADD COLUMN stamp INTEGER;
    ALTER TABLE scores ADD COLUMN typed_points INTEGER;
    ALTER TABLE scores ADD COLUMN cards_per_minute REAL;
    ALTER TABLE scores ADD COLUMN longest_run INTEGER;
    CREATE TABLE round_photos (
        round TEXT NOT NULL REFERENCES rounds ON DELETE CASCADE,
        photo TEXT NOT NULL REFERENCES photos ON DELETE CASCADE,
        PRIMARY KEY (photo, round)
    ) WITHOUT ROWID;
    CREATE TABLE spellings (
        spelling TEXT PRIMARY KEY,
        name TEXT NOT NULL
    );
    UPDATE rounds SET
        stamp = random(),
        photos = CASE WHEN json_valid(CAST(review AS TEXT))
            THEN (SELECT count(*) FROM json_each(CAST(review AS TEXT), '$.photos')) ELSE 0 END,
        removed_as = CASE WHEN removed_at IS NOT NULL THEN 1 + (
            SELECT count(*) FROM rounds AS earlier
            WHERE earlier.game = rounds.game AND earlier.position < rounds.position AND earlier.removed_at IS NULL
        ) END;
    INSERT INTO round_photos SELECT rounds.id, photos.id FROM rounds JOIN photos USING (game)
        WHERE review IS NOT NULL AND (instr(review, photos.id) OR NOT json_valid(CAST(review AS TEXT)));
    CREATE INDEX shown_rounds ON rounds (game, removed_at, position, stamp);
    CREATE INDEX rounds_by_stamp ON rounds (stamp);
    CREATE INDEX rounds_by_time ON rounds (saved_at, game);
    CREATE INDEX round_photos_by_round ON round_photos (round);
    CREATE INDEX drafts_by_game ON drafts (game)
    """,
    # The game that is on now, the Blitz Pile that each round was dealt, house rules for children, provisional numbers.
    """
    DROP TABLE seats;
    ALTER TABLE games ADD COLUMN last_played INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE games ADD COLUMN winner_extra INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN never_negative INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE scores ADD COLUMN blitz_pile INTEGER;
    ALTER TABLE scores ADD COLUMN estimates TEXT;
    ALTER TABLE rounds ADD COLUMN outcome TEXT;
    CREATE INDEX checked_rounds ON rounds (saved_at) WHERE outcome IS NOT NULL;
    CREATE INDEX games_by_last_played ON games (last_played)
    """,
)
"""Entry N takes the schema from version N to N + 1. Add entries; never change one that was released."""
