"""Chromium on the offline table's page."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@asynccontextmanager
async def browser_tab(width, height, scale=1):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)
        try:
            yield await browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
        finally:
            await browser.close()
