"""How the tables of the docs write their figures."""

Table = list[list[str]]


def micro(time: float) -> str:
    return f"{time:.0f}" if time >= 100 else f"{time:.1f}"


def times(ratio: float) -> str:
    """A loss stands out."""
    return f"{ratio:.2f}×" if ratio >= 0.995 else f"**{ratio:.2f}×**"
