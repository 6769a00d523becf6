"""The samples of the manual run as they stand."""

import re
from pathlib import Path

import pytest

PAGES = [
    page
    for page in sorted(Path(__file__).parents[2].glob("docs/*.md"))
    if "```python" in page.read_text("utf-8")
]


def blocks_of(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_samples_of_a_page_run_one_after_another(page, capsys):
    samples = blocks_of(page, "python")
    assert any("assert" in sample for sample in samples)
    exec("\n".join(samples), {})
    if shown := "".join(blocks_of(page, "output")):
        # The count depends on the device's rounding.
        assert re.fullmatch(
            re.sub(r"\d+(?=\\ iterations)", r"\\d+", re.escape(shown)), capsys.readouterr().out
        )
