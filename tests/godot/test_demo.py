"""The demo game in each of the ways that it runs."""

from engine import COMPLAINT, FAST, HEADLESS, run_godot, shared_project
from programs import Case


class Demo(Case):
    def visit(self, *flags: str) -> None:
        server = self.start(*HEADLESS, "--path", shared_project(), "--max-fps", "60", "--",
                            "--port=0", "--bind=127.0.0.1", *flags)
        port = server.await_output(lambda output: output.endswith("\n")).split()[-1]
        output = run_godot(shared_project(), "--script", "tests/visitor.gd", "--",
                           "--join=127.0.0.1", f"--port={port}")
        self.assertEqual(output, "detected\n")
        self.assertNotRegex(server.errors(), COMPLAINT)

    def test_alone(self) -> None:
        run_godot(shared_project(), *FAST, "--script", "tests/suite.gd", "--", "heist")

    def test_as_a_listen_server(self) -> None:
        self.visit("--host")

    def test_as_a_dedicated_server_beside_the_daemon(self) -> None:
        _, addresses = self.start_daemon()
        self.visit("--server", f"--daemon={addresses['host']}",
                   f"--client-address={addresses['client']}")
