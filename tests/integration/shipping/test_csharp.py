"""The C# binding under Mono and .NET, against the real library and daemon."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, SOURCE, Case, run

INCLUDE = SOURCE / "client_lib/include"
HEADERS = "".join(path.read_text(encoding="utf-8") for path in INCLUDE.glob("percept/*.h"))
BINDING = SOURCE / "client_lib/bindings/csharp/Percept.cs"
RUNTIME = {"runtimeOptions": {
    "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"},
    "configProperties": {"System.Globalization.Invariant": True,
                         "System.Runtime.TieredCompilation": False}}}


def signatures(pattern: str, text: str) -> dict[str, int]:
    """How many parameters each function takes."""
    return {name: 0 if parameters in ("", "void") else parameters.count(",") + 1
            for name, parameters in re.findall(pattern + r"\b(percept_\w+)\(([^)]*)\)", text)}


class Binding(Case):
    def run_test(self, *words: str, program: str = "BindingTest") -> str:
        return run("mono", BUILD / f"tests/integration/shipping/{program}.exe", *words,
                   cwd=self.folder, env={"LD_LIBRARY_PATH": BUILD / "client_lib"})

    def check(self, case: str) -> None:
        _, at = self.start_daemon()
        self.assertEqual(self.run_test(case, at["host"]), "passed\n")

    def test_structs_and_enums_match_the_headers(self) -> None:
        assertions = self.run_test("layout")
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
            self.assertEqual(self.run_test(case, "local:", program="LocalBindingTest"), "passed\n")

    def test_connecting_without_waiting_does_not_throw(self) -> None:
        self.check("no_wait")

    def test_misuse_throws_instead_of_crashing(self) -> None:
        self.check("misuse")


class Dotnet(Binding):
    """The same on .NET 8, whose `dotnet` is $PERCEPT_DOTNET, with nullable warnings as errors."""

    built: Path
    launcher = Path(os.environ.get("PERCEPT_DOTNET", "dotnet")).resolve()

    # The compiler is run directly, since `dotnet build` would look for packages on the network.
    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.built = Path(scratch.name)
        compiler = max(cls.launcher.parent.glob("sdk/8.*/Roslyn/bincore/csc.dll"))
        framework = max(cls.launcher.parent.glob("packs/Microsoft.NETCore.App.Ref/8.*/ref/net8.0"))
        for name, symbols in (("BindingTest", ""), ("LocalBindingTest", ";PERCEPT_LOCAL")):
            run(cls.launcher, compiler, "-nullable:enable", "-warnaserror", "-warn:8",
                f"-define:NETCOREAPP3_0_OR_GREATER{symbols}", f"-out:{cls.built / name}.dll",
                *(f"-reference:{path}" for path in framework.glob("*.dll")), BINDING,
                Path(__file__).with_name("BindingTest.cs"),
                env={"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"})
            (cls.built / f"{name}.runtimeconfig.json").write_text(json.dumps(RUNTIME))

    def run_test(self, *words: str, program: str = "BindingTest") -> str:
        return self.dotnet(program, *words, libraries=str(BUILD / "client_lib"))

    def dotnet(self, program: str, *words: str, libraries: str = "", status: int = 0) -> str:
        return run(self.launcher, self.built / f"{program}.dll", *words, cwd=self.folder,
                   status=status, env={"LD_LIBRARY_PATH": libraries})

    def test_an_assembly_loaded_from_memory_finds_the_library_in_its_base_directory(self) -> None:
        words = ("from_memory", str(self.folder / "game"), "relay", "local:")
        (self.folder / "game").mkdir()
        self.assertIn("DllNotFoundException", self.dotnet("LocalBindingTest", *words, status=-6))
        shutil.copy(BUILD / "client_lib/libpercept-local.so", self.folder / "game")
        self.assertEqual(self.dotnet("LocalBindingTest", *words), "passed\n")


if __name__ == "__main__":
    unittest.main()
