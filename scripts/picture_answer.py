"""Solves an example, and saves the top of its report as the README's picture. Needs Chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from whichside.client import Client, save_report

ROOT = Path(__file__).parents[1]
WIDTH_PX = 760

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    report = Path(scratch, "report.html")
    save_report(Client().solve(ROOT / "examples/triangle-above-square"), report)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH_PX, "height": 600})
    page.goto(report.as_uri())
    top, end = (page.locator(f"[data-part={name}]").bounding_box() for name in ("verdict", "trust"))
    clip = {"x": 0, "y": top["y"] - 12, "width": WIDTH_PX, "height": end["y"] - top["y"]}
    page.screenshot(path=ROOT / "docs/example.png", clip=clip, full_page=True)
