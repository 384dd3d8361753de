"""Finds Chromium: on PATH, else Playwright's download, else the system's package. Run it to install one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

# This replaces Playwright's list, to leave ThirdPartyStoragePartitioning on as real browsers do.
FEATURES_OFF = [
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
ARGS = ["--disable-gpu", "--disable-quic", f"--disable-features={','.join(FEATURES_OFF)}"]


# Optimising Python's WebAssembly anew in each short-lived tab takes a fifth of the tests' processor time.
NO_OPTIMISER = "--js-flags=--liftoff-only"
SHELL = "chromium-headless-shell"


def on_path():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def launch(playwright):
    """The whole browser, as students have it, for timings."""
    return playwright.chromium.launch(executable_path=on_path(), args=ARGS)


def launch_for_tests(playwright):
    """The same engine, without the windows around it where that build is installed."""
    program = shutil.which(SHELL) or on_path()
    return playwright.chromium.launch(executable_path=program, args=[*ARGS, NO_OPTIMISER])


def install():
    if on_path():
        return
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    if subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"]).returncode == 0:
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-q"], check=True)
        packages = ["chromium", SHELL, "fonts-liberation"]
        subprocess.run(["apt-get", "install", "-qy", "--no-install-recommends", *packages], check=True)
        return
    sys.exit("The browser tests need Chromium, and it could not be installed. Install it and put it on PATH.")


if __name__ == "__main__":
    install()
