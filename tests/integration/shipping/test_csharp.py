"""The C# binding under Mono, against the real library and daemon."""

import re
import unittest

from programs import BUILD, SOURCE, Case, run

INCLUDE = SOURCE / "client_lib/include"
HEADERS = "".join(path.read_text(encoding="utf-8") for path in INCLUDE.glob("percept/*.h"))
BINDING = SOURCE / "client_lib/bindings/csharp/Percept.cs"


def signatures(pattern: str, text: str) -> dict[str, int]:
    """How many parameters each function takes."""
    return {name: 0 if parameters in ("", "void") else parameters.count(",") + 1
            for name, parameters in re.findall(pattern + r"\b(percept_\w+)\(([^)]*)\)", text)}


class Binding(Case):
    def mono(self, *words: str, program: str = "BindingTest") -> str:
        return run("mono", BUILD / f"tests/integration/shipping/{program}.exe", *words,
                   cwd=self.folder, env={"LD_LIBRARY_PATH": BUILD / "client_lib"})

    def check(self, case: str) -> None:
        _, at = self.start_daemon()
        self.assertEqual(self.mono(case, at["host"]), "passed\n")

    def test_structs_and_enums_match_the_headers(self) -> None:
        assertions = self.mono("layout")
        source = self.write("layout.c", "#include <percept/client.h>\n#include <percept/host.h>\n"
                            "#define SAME(a, b) _Static_assert((a) == (b), #a)\n" + assertions)
        run("cc", "-fsyntax-only", "-I", INCLUDE, source)
        self.assertEqual(set(re.findall(r"PERCEPT_\w+", assertions)),
                         set(re.findall(r"(PERCEPT_\w+) = \d", HEADERS)))

    def test_every_function_is_bound(self) -> None:
        declared = signatures(r"PERCEPT_API [^(;#]*", HEADERS)
        self.assertIn("percept_host_submit", declared)
        self.assertEqual(signatures(r"extern \w+ ", BINDING.read_text(encoding="utf-8")),
                         {name: count for name, count in declared.items()
                          if not name.endswith(("_name", "_version"))})

    def test_the_guides_code_compiles(self) -> None:
        page = (SOURCE / "docs/csharp.md").read_text(encoding="utf-8")
        code = self.write("Guide.cs", re.findall(r"(?ms)^```csharp\n(.*?)^```", page)[0])
        run("mcs", "-warnaserror", "-target:library", code, BINDING, cwd=self.folder)

    def test_a_steady_frame_over_enet_allocates_nothing(self) -> None:
        self.check("enet")

    def test_a_steady_relayed_frame_allocates_nothing(self) -> None:
        self.check("relay")

    def test_meshes_queries_and_checkpoints(self) -> None:
        self.check("geometry")

    def test_a_world_inside_the_game(self) -> None:
        for case in ("relay", "geometry", "jobs"):
            self.assertEqual(self.mono(case, "local:", program="LocalBindingTest"), "passed\n")

    def test_misuse_throws_instead_of_crashing(self) -> None:
        self.check("misuse")


if __name__ == "__main__":
    unittest.main()
