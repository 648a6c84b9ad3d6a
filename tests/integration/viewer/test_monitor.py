"""A real daemon's /metrics, checked by Prometheus's own tool, and its /healthz."""

import subprocess
import unittest

from harness import ProgramTest, get, need_program

PROMTOOL = need_program("promtool")


class Monitor(ProgramTest):
    def scrape(self, address: str) -> dict[str, float]:
        status, body, _ = get(f"http://{address}/metrics")
        self.assertEqual(status, 200)
        check = subprocess.run([PROMTOOL, "check", "metrics"], input=body, capture_output=True)
        self.assertEqual((check.returncode, check.stderr), (0, b""))
        samples = [line.rsplit(" ", 1) for line in body.decode().splitlines() if line[0] != "#"]
        return {name: float(value) for name, value in samples}

    def test_an_idle_daemon(self) -> None:
        address = self.daemon()["http"]
        self.assertEqual(self.scrape(address)["percept_worlds"], 0)
        self.assertEqual(get(f"http://{address}/healthz")[:2], (200, b"ok\n"))
        self.assertEqual(get(f"http://{address}/")[0], 404)

    def test_a_running_world_is_counted(self) -> None:
        samples = self.scrape(self.live_cell("cell")["http"])
        self.assertEqual(samples['percept_observers{world="cell"}'], 2)
        self.assertEqual(samples['percept_host_connected{world="cell"}'], 1)
        for name in ['rays_total{world="cell"}', 'step_seconds_sum{world="cell"}',
                     "host_link_received_bytes_total", "host_link_sent_bytes_total"]:
            self.assertGreater(samples[f"percept_{name}"], 0, name)


if __name__ == "__main__":
    unittest.main()
