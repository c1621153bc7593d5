"""Opens the zips among one student's files, and holds all the files to the limits."""

from collections.abc import Iterable, Iterator

from rlgrade.submission.finding import limits
from rlgrade.submission.finding.files import File, refused
from rlgrade.submission.finding.limits import Allowance, Unusable, require_size
from rlgrade.submission.finding.names import kind_of

SIZE_LIMITS = {
    "python": (limits.SOURCE_BYTES, "a .py file"),
    "notebook": (limits.NOTEBOOK_BYTES, "a notebook"),
    "zip": (limits.ARCHIVE_BYTES, "a zip"),
}


def unpacked(files: Iterable[File]) -> list[File]:
    """`files` with each zip replaced by its contents. A file past a limit stays in the list, as refused."""
    count = Allowance(limits.FILES, f"{limits.FILES:,} files")
    size = Allowance(limits.TOTAL_BYTES, f"{limits.TOTAL_BYTES // limits.MB} MB of code, notebooks and zips")

    def unpack(files: Iterable[File], depth: int) -> Iterator[File]:
        for file in files:
            count.spend(1)
            kind = kind_of(file.name)
            try:
                if kind:
                    require_size(file.size, *SIZE_LIMITS[kind])
                    size.spend(file.size)
                yield from unpack(_contents(file, depth), depth + 1) if kind == "zip" else [file]
            except Unusable as reason:
                yield refused(file.parts, str(reason))

    return list(unpack(files, 0))


def _contents(file: File, depth: int) -> list[File]:
    from rlgrade.submission.finding.archives import files_in_zip  # importing zipfile would slow down every start

    if depth >= limits.ARCHIVE_DEPTH:
        raise Unusable(f"is nested too deep: the limit is {limits.ARCHIVE_DEPTH} zips inside one another.")
    return files_in_zip(file)
