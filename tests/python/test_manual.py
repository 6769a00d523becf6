"""The samples of the manual run as they stand."""

import re
from pathlib import Path

import pytest

PAGES = [
    page
    for page in sorted(Path(__file__).parents[2].glob("docs/*.md"))
    if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_samples_of_a_page_run_one_after_another(page):
    samples = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    assert any("assert" in sample for sample in samples)
    exec("\n".join(samples), {})
