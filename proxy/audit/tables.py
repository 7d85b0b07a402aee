"""The trail's tables.

Format 2 only adds tables, so a worker that started on format 1 can go on writing beside new ones.
"""

from typing import Final

VERSIONS: Final = (
    "CREATE TABLE audit_trail (seq ROW_NUMBER, time BIGINT, body TEXT NOT NULL, mac TEXT NOT NULL)",
    """
    CREATE TABLE audit_series (
        id TEXT PRIMARY KEY, length BIGINT NOT NULL, last_seq BIGINT NOT NULL);
    CREATE INDEX audit_series_last_seq ON audit_series (last_seq);
    CREATE TABLE audit_segments (
        series TEXT NOT NULL, start BIGINT NOT NULL, seq BIGINT NOT NULL, body TEXT NOT NULL,
        mac TEXT NOT NULL, PRIMARY KEY (series, start));
    CREATE INDEX audit_segments_seq ON audit_segments (seq);
    CREATE TABLE audit_summaries (
        block BIGINT NOT NULL, part TEXT NOT NULL, header TEXT NOT NULL, content BYTES NOT NULL,
        mac TEXT NOT NULL, PRIMARY KEY (block, part));
    CREATE TABLE audit_turned_away (
        request_id TEXT PRIMARY KEY, time BIGINT NOT NULL, team TEXT NOT NULL, code TEXT NOT NULL,
        route TEXT NOT NULL, detail TEXT NOT NULL);
    CREATE INDEX audit_turned_away_cause ON audit_turned_away (team, code, time)
    """,
)
TABLES: Final = ("audit_trail", "audit_series", "audit_segments", "audit_summaries")
