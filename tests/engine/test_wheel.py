import json
import os
import subprocess
import sys
import zipfile


def test_a_wheel_grades_with_its_own_course_and_hides_it(course, amended, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, course.root]
    subprocess.run(build, check=True, capture_output=True)
    installed = tmp_path / "site-packages"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    solution = installed / "rlgrade_course/solutions/hw1_returns.py"
    assert solution.is_file()
    (tmp_path / "hw1_returns.py").write_text(amended(f"def rollout(*args): open({str(solution)!r})").source)

    command = [sys.executable, "-m", "rlgrade", "grade", "hw1_returns.py", "--json"]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed)}, capture_output=True)
    (result,) = json.loads(run.stdout)["submissions"]
    assert result["score"] == 80
    assert "PermissionError" in result["exercises"][5]["message"]
