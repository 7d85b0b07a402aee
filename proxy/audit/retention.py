"""Removing old records with all that only they needed, and giving their space back."""

from proxy.audit.chain import Chain
from proxy.audit.series import SeriesStore
from proxy.audit.summaries import Summaries
from proxy.audit.tables import TABLES


def remove_old_records(
    chain: Chain, series: SeriesStore, summaries: Summaries, before: int
) -> None:
    old_start = chain.current_start().seq
    chain.prune(before)
    start = chain.current_start().seq
    series.prune(start)
    summaries.prune(start)
    if start > old_start:
        end = max(start, chain.last_before(2**62) or 0)
        chain.database.release_space(TABLES, share_removed=(start - old_start) / (end - old_start))
