"""The page, used in headless Chromium as a designer would use it."""

import importlib
import os
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any

from harness import CELL, PERCEPT, ProgramTest, eventually, lacks, need_program

try:
    webdriver: Any = importlib.import_module("selenium.webdriver")
except ImportError:
    lacks("selenium")

CHROMIUM, DRIVER, TSC = map(need_program, ["chromium", "chromedriver", "tsc"])
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--window-size=1400,900"]
WARDEN_COLOUR = [0x5F, 0xD3, 0xA2]
REPORT_COLOUR = [0x38, 0xE0, 0xE0]
HIT_COLOUR = [0xFF, 0x3D, 0xF0]
LIGHT_COLOUR = [0xFF, 0xE9, 0xA8]
ALARM = CELL.with_name("alarm.yaml")

# Where on the map, from its centre, the topmost patch of one colour is.
FIND_COLOUR = """
const map = document.getElementById('map');
const {data} = map.getContext('2d').getImageData(0, 0, map.width, map.height);
for (let i = 0; i < data.length; i += 4)
  if (arguments[0].every((value, c) => data[i + c] === value))
    return [(i / 4) % map.width - map.width / 2, Math.floor(i / 4 / map.width) - map.height / 2];
"""

# How many of the map's pixels are clearly pink, or else clearly blue.
COUNT_TINT = """
const map = document.getElementById('map');
const {data} = map.getContext('2d').getImageData(0, 0, map.width, map.height);
let count = 0;
for (let i = 0; i < data.length; i += 4) {
  const [red, green, blue] = data.subarray(i, i + 3);
  if (arguments[0]) count += red > green + 20 && blue > green + 8;
  else count += blue > red + 28 && blue > green + 15;
}
return count;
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

    def open_alarm(self, time_s: float, selection: str = "") -> None:
        self.browser.get(f"{self.view(ALARM)}#frame={round(time_s * 10) + 1}&{selection}")
        self.await_text("#clock", f"{time_s:.2f} s")

    def target(self) -> str:
        return str(self.find("#target").get_attribute("value"))

    def click_entry(self, list_selector: str, text: str) -> None:
        self.await_text(list_selector, text)
        self.browser.execute_script(
            "[...document.querySelectorAll(arguments[0] + ' button')]"
            ".find((button) => button.textContent.includes(arguments[1])).click()",
            list_selector, text)

    def test_a_detection_by_report_is_listed_drawn_and_explained(self) -> None:
        self.open_alarm(0)
        self.find_colour(LIGHT_COLOUR)
        self.assertIsNone(self.browser.execute_script(FIND_COLOUR, REPORT_COLOUR))
        self.click_entry("#detections", "sleeper → thief")
        self.await_text("#observer", "sleeper")
        self.await_text("#explanation", "detected")
        self.await_text("#causes", "lookout")
        self.assertIn("squad", self.find("#detections").text)
        self.find_colour(REPORT_COLOUR)

    def test_a_hit_is_drawn_and_still_explained_later(self) -> None:
        self.open_alarm(3.1, "observer=3")
        self.find_colour(HIT_COLOUR)
        self.scrub_to(1)
        self.await_text("#clock", "6.00 s")
        self.await_text("#causes", "hit")
        eventually(lambda: not self.browser.execute_script(FIND_COLOUR, HIT_COLOUR), "the fade")

    def test_scrubbing_back_over_a_sound_keeps_it(self) -> None:
        self.open_alarm(4.1, "observer=3&target=6")
        self.await_text("#explanation", "dB")
        before = self.find("#explanation").text
        self.find("#forward").click()
        self.await_text("#clock", "4.20 s")
        self.scrub_to(1)
        self.await_text("#clock", "6.00 s")
        # The address follows a little later, and entering the one that is there does nothing.
        eventually(lambda: "#frame=61&" in self.browser.current_url, "the address")
        self.browser.execute_script("location.hash = 'frame=43&observer=3&target=6'")
        self.await_text("#clock", "4.20 s")
        self.find("#back").click()
        self.await_text("#clock", "4.10 s")
        self.assertEqual(self.find("#explanation").text, before)

    def test_a_reload_keeps_the_moment_and_the_selection(self) -> None:
        self.open_alarm(2)
        self.click_entry("#meters", "lookout")
        self.find("#filter").send_keys("cat")
        self.click_entry("#found", "cat")
        self.find("#forward").click()
        eventually(lambda: "#frame=22&observer=1&target=6" in self.browser.current_url,
                   "the address")
        self.browser.refresh()
        self.await_text("#clock", "2.10 s")
        self.await_text("#observer", "lookout")
        self.assertEqual(self.target(), "6")

    def test_the_pages_own_choice_of_target_moves_on(self) -> None:
        self.open_alarm(0, "observer=3")
        eventually(lambda: self.target() == "6", "the nearest")
        self.scrub_to(0.6)
        eventually(lambda: self.target() == "4", "the attacker")

    def test_one_who_spawns_later_is_found_and_one_who_has_gone_is_missed(self) -> None:
        self.open_alarm(1, "observer=2")
        self.find("#filter").send_keys("late")
        self.click_entry("#found", "at another time")
        self.await_text("#clock", "5.00 s")
        self.await_text("#absence", "sleeper is not in the world")
        eventually(lambda: "target=7" in self.browser.current_url, "the latecomer")

    def test_a_click_takes_the_storey_in_view_and_keys_leave_controls_alone(self) -> None:
        self.open_alarm(0)
        left, top = self.find_colour(WARDEN_COLOUR)
        self.click_at("#map", [left, top + 5])
        self.await_text("#observer", "archer")
        self.find("body").send_keys("]" * 12)
        self.await_text("#slice-value", "4.60 m")
        self.click_at("#map", [left, top + 5])
        self.await_text("#observer", "upstairs")
        self.find("#slice").send_keys(webdriver.Keys.ARROW_LEFT)
        self.await_text("#slice-value", "4.55 m")
        self.find("#follow").send_keys(" ")
        self.assertTrue(self.find("#follow").is_selected())
        self.assertEqual((self.find("#clock").text, self.find("#play").text), ("0.00 s", "Play"))

    def test_the_surface_a_search_and_coverage_are_drawn(self) -> None:
        def tinted(redder: bool) -> int:
            return int(self.browser.execute_script(COUNT_TINT, redder))

        self.browser.get(f"{self.view(CELL.with_name('corner.yaml'))}#frame=10&observer=1")
        self.await_text("#clock", "0.90 s")
        walkable = eventually(lambda: tinted(False), "the surface")
        pink = tinted(True)
        self.find("#floor").send_keys("Plain")
        eventually(lambda: tinted(False) < walkable / 2, "a plain floor")
        self.scrub_to(1)
        self.await_text("#meters", "lost")
        eventually(lambda: tinted(True) > pink + 1000, "the search")
        self.find("#floor").send_keys("Coverage")
        self.await_text("#coverage-legend", "never")
        eventually(lambda: tinted(False) > walkable / 4, "the blind spots")

    def test_a_live_world_says_when_its_host_pauses_dies_and_is_replaced(self) -> None:
        host = self.live_cell("first")["host"]
        self.browser.get(self.view("--connect", host))
        self.await_text("#counts", "live")
        self.game.send_signal(signal.SIGSTOP)
        self.await_text("#notice", "paused")
        self.game.kill()
        self.await_text("#notice", "no host")
        self.await_text("#counts", "no host")
        short = self.scratch / "short.yaml"
        short.write_text("duration_s: 0")
        subprocess.run([PERCEPT, "run", short, "--connect", host, "--world", "first"], check=True)
        self.await_text("#notice", "has ended")
        self.await_text("#meters", "warden")
        far = self.scratch / "far.yaml"
        far.write_text("duration_s: 600\nprofiles: {guard: {}}\n"
                       "entities: [{name: relief, profile: guard, at: [900, 0, 900]}]")
        self.start(PERCEPT, "run", far, "--realtime", "--quiet", "--connect", host,
                   "--world", "second")
        self.await_text("#title", "second")
        self.await_text("#meters", "relief")
        self.find_colour(WARDEN_COLOUR)
        # A request may have been under way as the first world ended.
        self.assertEqual([entry for entry in self.browser.get_log("browser")
                          if "status of 400" not in entry["message"]], [])


class Types(unittest.TestCase):
    def test_the_page_agrees_with_its_declared_types(self) -> None:
        page = Path(os.environ["PERCEPT_SOURCE"], "tools/viewer/page")
        check = subprocess.run([TSC, "-p", page], capture_output=True, text=True)
        self.assertEqual((check.returncode, check.stdout), (0, ""))


if __name__ == "__main__":
    unittest.main()
