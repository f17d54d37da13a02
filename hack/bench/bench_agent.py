"""The agent beside node_exporter: CPU for a scrape, and resident memory.

Both run at once and are scraped in turn, once for each of the agent's windows,
so the agent's figure includes reading the kernel and its meter. Needs Linux and
prometheus-node-exporter.
"""

import argparse
import http.client
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from harness import go_build, print_table


@dataclass
class Server:
    """A running exporter, and a connection that stays open as Prometheus's does."""

    name: str
    process: subprocess.Popen[bytes]
    connection: http.client.HTTPConnection

    def scrape(self) -> None:
        self.connection.request("GET", "/metrics", headers={"Accept-Encoding": "gzip"})
        reply = self.connection.getresponse()
        reply.read()
        if reply.status != 200:
            raise RuntimeError(f"{self.name} answered {reply.status}")

    def cpu_seconds(self) -> float:
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    def mebibytes(self, field: str) -> float:
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field + ":")) / 1024


def start(stack: ExitStack, name: str, *command: str) -> Server:
    """Runs a command, in which PORT stands for a free port, until the stack is closed."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = stack.enter_context(subprocess.Popen([part.replace("PORT", str(port)) for part in command], stderr=subprocess.DEVNULL))
    stack.callback(process.kill)
    return Server(name, process, http.client.HTTPConnection("127.0.0.1", port))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--window", type=float, default=10, help="seconds between scrapes")
    parser.add_argument("--scrapes", type=int, default=13, help="by default enough for the garbage collection that Go forces every two minutes")
    options = parser.parse_args()
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        meter = work / "class/hwmon/hwmon0"
        meter.mkdir(parents=True)
        (meter / "name").write_text("power_meter\n")
        (meter / "power1_average").write_text("200000000\n")
        agent = [str(go_build("./cmd/joulemap", work)), "agent", "--port=PORT", f"--window={options.window}s"]
        servers = [
            start(stack, "node_exporter", "prometheus-node-exporter", "--web.listen-address=127.0.0.1:PORT"),
            start(stack, "agent", *agent),
            start(stack, "agent, simulated ACPI meter", *agent, f"--sysfs={work}"),
        ]
        time.sleep(3)
        for server in servers:
            server.scrape()
        before = [server.cpu_seconds() for server in servers]
        for _ in range(options.scrapes):
            time.sleep(options.window)
            for server in servers:
                server.scrape()
        millis = [1e3 * (server.cpu_seconds() - was) / options.scrapes for server, was in zip(servers, before)]
        print_table(
            ["Program", "CPU ms a scrape", "Of node_exporter's", "Resident MiB", "Of it, not the program's file"],
            [[s.name, f"{ms:.2f}", f"{ms / millis[0]:.0%}", f"{s.mebibytes('VmRSS'):.1f}", f"{s.mebibytes('RssAnon'):.1f}"] for s, ms in zip(servers, millis)],
        )


if __name__ == "__main__":
    main()
