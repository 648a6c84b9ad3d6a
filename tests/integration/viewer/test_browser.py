"""The page, used in headless Chromium as a designer would use it."""

import importlib
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

from harness import CELL, ProgramTest, eventually, lacks, need_program

try:
    webdriver: Any = importlib.import_module("selenium.webdriver")
except ImportError:
    lacks("selenium")

CHROMIUM, DRIVER, TSC = map(need_program, ["chromium", "chromedriver", "tsc"])
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--window-size=1400,900"]
WARDEN_COLOUR = [0x5F, 0xD3, 0xA2]

# Where on the map, from its centre, the topmost patch of one colour is.
FIND_COLOUR = """
const map = document.getElementById('map');
const {data} = map.getContext('2d').getImageData(0, 0, map.width, map.height);
for (let i = 0; i < data.length; i += 4)
  if (arguments[0].every((value, c) => data[i + c] === value))
    return [(i / 4) % map.width - map.width / 2, Math.floor(i / 4 / map.width) - map.height / 2];
"""

# Answers the first request for each frame, late, as a server that is still seeking does.
LAG_ONCE_A_FRAME = """
const real = fetch;
window.asked = [];
window.fetch = async (url) => {
  const frame = new URL(url, location).searchParams.get('frame');
  const again = asked.includes(frame);
  asked.push(frame);
  if (again) return real(url);
  await new Promise((resolve) => setTimeout(resolve, 100));
  return new Response('null', {status: 202});
};
"""


def open_browser() -> Any:
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(DRIVER), options=options)


class Page(ProgramTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        log = self.browser.get_log("browser")
        status = self.find("#status").text
        self.browser.get("about:blank")
        self.assertEqual([entry for entry in log if entry["level"] == "SEVERE"], [])
        self.assertIn(status, ["", "seeking…"])

    def find(self, selector: str) -> Any:
        return self.browser.find_element("css selector", selector)

    def await_text(self, selector: str, text: str) -> None:
        eventually(lambda: text in self.find(selector).text, f"{text!r} in {selector}")

    def click_at(self, selector: str, offset: list[float]) -> None:
        actions = webdriver.ActionChains(self.browser, duration=0)
        actions.move_to_element_with_offset(self.find(selector), *offset).click().perform()

    def scrub_to(self, share: float) -> None:
        self.click_at("#scrubber", [(share - 0.5) * (self.find("#scrubber").size["width"] - 4), 0])

    def find_colour(self, colour: list[int]) -> list[float]:
        return eventually(lambda: list(self.browser.execute_script(FIND_COLOUR, colour) or []),
                          f"the colour {colour}")

    def test_select_a_guard_read_the_blocker_and_scrub(self) -> None:
        self.browser.get(self.view(CELL))
        self.await_text("#meters", "warden")
        self.scrub_to(0)
        self.await_text("#clock", "0.00 s")
        self.click_at("#map", self.find_colour(WARDEN_COLOUR))
        self.await_text("#observer", "warden")
        self.await_text("#explanation", 'blocked by "cell_door"')

        self.scrub_to(1)
        self.await_text("#clock", "4.00 s")
        self.await_text("#explanation", "tracked")
        self.assertNotIn("cell_door", self.find("#explanation").text)
        self.await_text("#meters", "tracked · thief")

        self.scrub_to(0.25)
        self.await_text("#explanation", "cell_door")
        self.find("#play").click()
        self.await_text("#clock", "4.00 s")

    def test_names_stay_text_in_a_live_world(self) -> None:
        self.browser.get(self.view("--connect", self.live_cell("cell")["host"], "--world", "cell"))
        self.await_text("#meters", "warden")
        self.find("#filter").send_keys("img")
        self.find(".meter").click()
        self.await_text("#observer", '<img src=x id="injected">')
        self.await_text("#profile", str(2**64 - 1))
        self.await_text("#explanation", "sight")
        self.assertEqual(self.browser.find_elements("css selector", "#injected"), [])
        self.assertFalse(self.find("#scrubber").is_displayed())

    def test_playback_waits_for_a_server_that_lags(self) -> None:
        self.browser.get(self.view(CELL))
        self.await_text("#meters", "warden")
        self.scrub_to(0)
        self.await_text("#clock", "0.00 s")
        self.browser.execute_script(LAG_ONCE_A_FRAME)
        self.find("#play").click()
        eventually(lambda: "0.00 s" not in self.find("#clock").text, "a later frame")
        asked = self.browser.execute_script("return window.asked")
        self.assertGreater(asked.count(next(frame for frame in asked if frame != "1")), 1)

    def test_dragging_pans_the_map(self) -> None:
        self.browser.get(self.view(CELL))
        self.await_text("#meters", "warden")
        self.scrub_to(0)
        self.await_text("#clock", "0.00 s")
        left, top = self.find_colour(WARDEN_COLOUR)
        actions = webdriver.ActionChains(self.browser, duration=0)
        actions.drag_and_drop_by_offset(self.find("#map"), 60, 40).perform()
        eventually(lambda: self.find_colour(WARDEN_COLOUR) == [left + 60, top + 40], "the pan")


class Types(unittest.TestCase):
    def test_the_page_agrees_with_its_declared_types(self) -> None:
        page = Path(os.environ["PERCEPT_SOURCE"], "tools/viewer/page")
        check = subprocess.run([TSC, "-p", page], capture_output=True, text=True)
        self.assertEqual((check.returncode, check.stdout), (0, ""))


if __name__ == "__main__":
    unittest.main()
