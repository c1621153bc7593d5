"""What comes of one experiment, and how it is saved."""

import hashlib
import itertools
import zlib
from dataclasses import dataclass
from pathlib import Path

from rlgrade.saving import save
from rlgrade.text import printable

PNG_START = b"\x89PNG\r\n\x1a\n"
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"


@dataclass(frozen=True)
class Drawing:
    name: str
    png: bytes = b""
    reason: str = ""
    """Why there is no picture."""
    failed: bool = False
    printed: str = ""

    @property
    def excuse(self) -> str:
        return printable(f"{'Could not draw' if self.failed else 'Skipped'} {self.name}: {self.reason}")

    @property
    def output(self) -> str:
        return printable(f"Printed while drawing {self.name}:\n{self.printed}")


def save_picture(drawing: Drawing, folder: Path) -> Path:
    """Saves it under its name, or under a numbered one if a file of the user's has that name."""
    numbered = (f"{drawing.name}-{number}" for number in itertools.count(2))
    files = (folder / f"{name}.png" for name in itertools.chain([drawing.name], numbered))
    file = next(file for file in files if _may_be_written(file))
    save(file, signed(drawing.png))
    return file


def signed(png: bytes) -> bytes:
    """The image with a comment that holds its own checksum, by which a later run knows that nobody has edited it."""
    body = png.removesuffix(PNG_END)
    return body + _signature(body) + PNG_END


def _signature(body: bytes) -> bytes:
    text = b"Comment\0drawn by rlgrade plot " + hashlib.sha256(body).hexdigest().encode()
    chunk = b"tEXt" + text
    return len(text).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def _may_be_written(file: Path) -> bool:
    if file.is_symlink() or file.is_dir():
        return False
    if not file.exists():
        return True
    data = file.read_bytes()
    return data == signed(data[: -len(_signature(b"") + PNG_END)])
