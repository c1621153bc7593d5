import runpy

from .samples import COURSE


def test_the_demos_mistakes_are_still_in_the_catalogue():
    demo = runpy.run_path(str(COURSE.root / "examples/demo.py"))
    sources = demo["answers"](COURSE.assignment(demo["ASSIGNMENT"]))
    assert len({source.partition("\n")[2] for source in sources}) > len(demo["MISTAKES"])
