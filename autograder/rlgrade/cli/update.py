"""rlgrade update"""

import argparse
from pathlib import Path

from rlgrade.student.folder.updating import update


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("release", type=Path, metavar="ZIP", help="the later student.zip")


def run(args: argparse.Namespace) -> int:
    update(args.release, Path.cwd())
    return 0
