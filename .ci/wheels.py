"""Check that installing orthonet needs no compiler: make wheels

pip takes a package's newest version even where that comes only as source. So each system's
versions are first chosen as pip would choose them, and then each must have a wheel there.
Only the index's metadata is read.
"""

import configparser
import os
import subprocess
import sys
from pathlib import Path

# The README names these, and setup.cfg's classifiers list the Pythons.
SYSTEMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "Apple silicon": "aarch64-apple-darwin",
    "Linux": "x86_64-manylinux_2_28",
    "Linux on Arm": "aarch64-manylinux_2_28",
}
OLDEST_MACOS = "14.0"
CLASSIFIER = "Programming Language :: Python :: 3."


def resolve(requirements: str, python: str, platform: str, *options: str) -> str:
    """The pinned versions that meet the requirements there."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-header"]
    command += ["--python-version", python, "--python-platform", platform, *options]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(
        command, input=requirements, env=environment, capture_output=True, text=True, check=True
    )
    return done.stdout


def main() -> int:
    setup = configparser.ConfigParser(interpolation=None)
    setup.read(Path(__file__).parents[1] / "setup.cfg", "utf-8")
    classifiers = setup["metadata"]["classifiers"].splitlines()
    pythons = [line.split()[-1] for line in classifiers if line.startswith(CLASSIFIER)]
    if not pythons:
        sys.exit("setup.cfg's classifiers name no version of Python.")
    status = 0
    for python in sys.argv[1:] or pythons:
        for system, platform in SYSTEMS.items():
            try:
                pinned = resolve(setup["options"]["install_requires"], python, platform)
                resolve(pinned, python, platform, "--only-binary", ":all:", "--no-deps")
            except subprocess.CalledProcessError as error:
                print(f"Python {python}, {system}: FAILED\n{error.stderr}", flush=True)
                status = 1
            else:
                print(f"Python {python}, {system}: {pinned.count('==')} wheels", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
