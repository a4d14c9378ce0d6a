"""Time the review page in Chromium, from a key press to the frame that shows the next document.

python scripts/benchmarks/page.py ADDRESS yes-ids.txt [--answers 300] [--pause 0.2]
"""

import argparse
import shutil
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()  # noqa: SIM905

STOPWATCH = """() => {
  window.lap = new Promise(done => addEventListener("keydown", ({timeStamp}) => {
    const busy = Boolean(document.querySelector(".learning"));
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done([performance.now() - timeStamp, busy])));
    }).observe(document.querySelector("main"), {childList: true});
  }, {once: true}));
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    parser.add_argument("yes", type=Path, help="The ids to answer yes, one to a line.")
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--pause", type=float, default=0.2, help="Seconds before each key.")
    options = parser.parse_args()
    yes, laps = set(options.yes.read_text().split()), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page()
        page.goto(options.address)
        for _ in range(options.answers):
            time.sleep(options.pause)
            page.evaluate(STOPWATCH)
            page.keyboard.press("y" if page.inner_text("#id") in yes else "n")
            laps.append(page.evaluate("lap"))
    times, busy = np.array(laps, float).T
    median, p95, longest = np.percentile(times, [50, 95, 100])
    print(f"median {median:.0f} ms, 95th percentile {p95:.0f} ms, longest {longest:.0f} ms")
    print(f"A refit was running at {busy.mean():.0%} of the key presses.")


if __name__ == "__main__":
    main()
