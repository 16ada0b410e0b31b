import os
import subprocess
import sys

TOP = "from footfall.sim.jit import kernel\nfrom .below import number\n@kernel\ndef answer():\n    return number()\n"
BELOW = "from footfall.sim.jit import helper\n@helper\ndef number():\n    return {}\n"
ASK = "from sample.top import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


def test_a_kernel_is_kept_until_a_helper_in_another_file_changes(tmp_path):
    package = tmp_path / "sample"
    package.mkdir()
    (package / "top.py").write_text(TOP)

    def ask(number):
        (package / "below.py").write_text(BELOW.format(number))
        variables = os.environ | {"FOOTFALL_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-Bc", ASK], cwd=tmp_path, env=variables, text=True).split()

    assert [ask(1), ask(1), ask(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
    assert sorted(path.name for path in package.iterdir()) == ["below.py", "top.py"]
