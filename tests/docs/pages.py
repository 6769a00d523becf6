"""The manual's links lead somewhere, its index is whole, and its tutorial is true.

usage: pages.py TUTORIAL_PROGRAM
"""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "CHANGELOG.md", ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
INSTALLED = {"CHANGELOG.md", "README.md", "LICENSE", "docs", "examples"}


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def without_type(call):
    return re.sub(r"^(spgpu(?:Mpi)?)[SDCZ](?=[a-z])", r"\1X", call)


def tutorial_blocks(language):
    text = (ROOT / "docs/tutorial.md").read_text("utf-8")
    return re.findall(f"^```{language}\n(.*?)^```", text, re.S | re.M)


class Pages(unittest.TestCase):
    def test_links_lead_to_what_is_installed(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
                name, _, anchor = link.partition("#")
                target = (page.parent / name).resolve() if name else page
                with self.subTest(page=page.name, link=link):
                    self.assertTrue(target.exists())
                    self.assertIn(target.relative_to(ROOT).parts[0], INSTALLED)
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_index_has_the_calls_of_the_headers(self):
        headers = "".join(header.read_text("utf-8") for header in ROOT.glob("spgpu/*.h"))
        declared = re.findall(r"^\w[\w *]*\b(spgpu\w+)\(", headers, re.M)
        listed = re.findall(r"`(spgpu\w+)`", prose_of(ROOT / "docs/calls.md"))
        self.assertEqual(*(set(map(without_type, names)) for names in (declared, listed)))

    def test_the_tutorial_quotes_its_program(self):
        def words(code):
            return " ".join(code.split())

        program = words((ROOT / "examples/tutorial.c").read_text("utf-8"))
        self.assertTrue(tutorial_blocks("c"))
        for block in tutorial_blocks("c"):
            self.assertIn(words(block), program)

    def test_the_tutorial_shows_what_its_program_prints_on_the_host(self):
        printed = subprocess.check_output(
            [sys.argv[1]], env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, text=True
        )
        self.assertEqual(printed, "".join(tutorial_blocks("output")))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
