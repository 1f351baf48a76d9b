"""The first release's summaries dropped whoever had left, and any win under an earlier scoring. This puts them back."""

from contextlib import suppress

from referee.session.storage import stored_values
from referee.store import Store, StoreError

LINES_THAT_LOST_SOMETHING = ('"leave ', '"set ')


def bring_up_to_date(store: Store) -> None:
    """Once for each game. Only those that can differ are replayed, and a full disk puts it off to the next start."""
    summaries = {}
    for game_id, summary in store.summaries_of_version_1().items():
        with suppress(StoreError):
            if game := store.game(game_id):
                differs = any(line in entry for entry in game.entries for line in LINES_THAT_LOST_SOMETHING)
                summaries[game_id] = stored_values.summary_of(stored_values.log_of(game).game) if differs else summary
    if summaries:
        with suppress(StoreError):
            store.replace_summaries(summaries)
