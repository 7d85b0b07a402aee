from hypothesis import strategies as st


def split_anywhere(whole):
    """A strategy for a text or bytes cut into pieces."""
    cuts = st.lists(st.integers(0, len(whole)), max_size=12).map(sorted)
    return cuts.map(lambda at: [whole[a:b] for a, b in zip([0, *at], [*at, None], strict=True)])
