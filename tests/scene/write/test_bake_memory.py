import subprocess
import sys

import pytest

from footfall.scene.write import memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sets a ulimit")
GIGABYTE = 2**30


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Writes files of a make-believe /proc and /sys/fs/cgroup, on a machine with 8 GB available."""
    monkeypatch.setattr(memory, "PROC", tmp_path / "proc")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path / "cgroup")

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    write({"proc/meminfo": f"MemTotal: 99999999 kB\nMemAvailable:   {8 * 2**20} kB"})
    return write


def test_with_no_cap_the_machine_decides(system):
    system({"proc/self/cgroup": "0::/job", "cgroup/job/memory.max": "max", "cgroup/job/memory.current": 5})
    assert memory.free_bytes() == 8 * GIGABYTE


def test_the_cap_of_an_enclosing_group_counts_less_its_file_cache(system):
    system({"proc/self/cgroup": "0::/farm/job", "cgroup/farm/memory.max": 4 * GIGABYTE})
    system({"cgroup/farm/memory.current": 3 * GIGABYTE, "cgroup/farm/memory.stat": f"inactive_file {GIGABYTE}"})
    assert memory.free_bytes() == 2 * GIGABYTE


def test_a_first_version_cap_counts_when_the_container_sees_only_its_own_group(system):
    system({"proc/self/cgroup": "3:cpu:/docker/a\n2:memory:/docker/a"})
    system({"cgroup/memory/memory.limit_in_bytes": 3 * GIGABYTE, "cgroup/memory/memory.usage_in_bytes": 2 * GIGABYTE})
    assert memory.free_bytes() == GIGABYTE


def test_a_ulimit_counts():
    script = (
        "import resource; from footfall.scene.write.memory import free_bytes;"
        f"resource.setrlimit(resource.RLIMIT_AS, ({GIGABYTE}, {GIGABYTE})); print(free_bytes())"
    )
    assert 0 < int(subprocess.check_output([sys.executable, "-c", script], timeout=60)) < GIGABYTE
