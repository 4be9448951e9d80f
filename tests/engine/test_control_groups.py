import pytest

from plansearch.engine.limits import control_groups, memory

VERSION_2 = {
    "membership": "0::/job/step",
    "job/memory.max": "9000",
    "job/memory.high": "5000",
    "job/memory.current": "4500",
    "job/memory.stat": "anon 4000\ninactive_file 300\nactive_file 200",
    "job/cpu.max": "150000 100000",
    "job/step/memory.max": "max",
    "job/step/cpu.max": "max 100000",
}
VERSION_1 = {
    "membership": "4:memory:/outside\n1:cpu,cpuacct:/job",
    "memory/memory.limit_in_bytes": "5000",
    "memory/memory.usage_in_bytes": "4500",
    "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 500",
    "cpu/job/cpu.cfs_quota_us": "150000",
    "cpu/job/cpu.cfs_period_us": "100000",
    "cpu/cpu.cfs_quota_us": "-1",
    "cpu/cpu.cfs_period_us": "100000",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_a_containers_caps_count_with_what_it_already_uses(files, tmp_path, monkeypatch):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(control_groups, "ROOT", tmp_path)
    monkeypatch.setattr(control_groups, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(memory, "resident", lambda: 100)
    assert memory.default_limit() == 100 + 800
    assert list(control_groups.cpu_quotas()) == [1.5]
