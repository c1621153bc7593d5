"""What comes of one experiment, and how it is saved."""

import hashlib
import itertools
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from rlgrade.saving import save
from rlgrade.text import printable


@dataclass(frozen=True)
class Drawing:
    name: str
    pictures: dict[str, bytes] = field(default_factory=dict)
    """The figure as "png", and the animation as "gif"."""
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


@dataclass(frozen=True)
class Format:
    start: bytes
    end: bytes
    comment: Callable[[bytes], bytes]
    """Wraps a text so that it can stand just before the end."""

    def holds(self, data: bytes) -> bool:
        return data.startswith(self.start) and data.endswith(self.end)

    def signed(self, data: bytes) -> bytes:
        """The image with a comment that holds its own checksum, by which a later run knows that nobody edited it."""
        body = data.removesuffix(self.end)
        return body + self.comment(b"drawn by rlgrade plot " + hashlib.sha256(body).hexdigest().encode()) + self.end

    def is_signed(self, data: bytes) -> bool:
        return data == self.signed(data[: -len(self.signed(b""))] + self.end)


def _png_comment(text: bytes) -> bytes:
    content = b"Comment\0" + text
    chunk = b"tEXt" + content
    return len(content).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def _gif_comment(text: bytes) -> bytes:
    return b"\x21\xfe" + len(text).to_bytes(1) + text + b"\0"


FORMATS = {
    "png": Format(b"\x89PNG\r\n\x1a\n", b"\0\0\0\0IEND\xaeB`\x82", _png_comment),
    "gif": Format(b"GIF89a", b";", _gif_comment),
}


def save_pictures(drawing: Drawing, folder: Path) -> list[Path]:
    """Saves each under the drawing's name, or under a numbered one if a file of the user's has that name."""
    saved = []
    for kind, data in drawing.pictures.items():
        numbered = (f"{drawing.name}-{number}" for number in itertools.count(2))
        files = (folder / f"{name}.{kind}" for name in itertools.chain([drawing.name], numbered))
        file = next(file for file in files if _may_be_written(file, FORMATS[kind]))
        save(file, FORMATS[kind].signed(data))
        saved.append(file)
    return saved


def _may_be_written(file: Path, form: Format) -> bool:
    if file.is_symlink() or file.is_dir():
        return False
    return not file.exists() or form.is_signed(file.read_bytes())
