"""Lints the GDScript, and checks the types of all but the tests, with Godot's own compiler."""

import re
import unittest
from collections.abc import Iterable
from pathlib import Path

from engine import COMPLAINT, shared_project, try_godot
from programs import SOURCE

LINT = """unassigned_variable unassigned_variable_op_assign unused_variable unused_local_constant
    unused_private_class_variable unused_parameter unused_signal shadowed_variable
    shadowed_variable_base_class shadowed_global_identifier unreachable_code unreachable_pattern
    standalone_expression standalone_ternary incompatible_ternary unsafe_void_return missing_tool
    static_called_on_instance redundant_await missing_await assert_always_true assert_always_false
    integer_division narrowing_conversion int_as_enum_without_cast int_as_enum_without_match
    enum_variable_without_default empty_file deprecated_keyword confusable_identifier
    confusable_local_declaration confusable_local_usage confusable_capture_reassignment""".split()
TYPES = """untyped_declaration unsafe_property_access unsafe_method_access unsafe_cast
    unsafe_call_argument""".split()


def complaints(paths: Iterable[Path], warnings: list[str]) -> str:
    project = shared_project()
    settings = project / "override.cfg"
    settings.write_text("[debug]\ngdscript/warnings/directory_rules={}\n" + "".join(
        f"gdscript/warnings/{warning}=2\n" for warning in warnings), encoding="utf-8")
    try:
        done = try_godot(project, "--script", "tests/lint.gd", "--",
                         *(f"res://{path.relative_to(project)}" for path in paths))
    finally:
        settings.unlink()
    if done.returncode != 0 or COMPLAINT.search(done.stderr):
        return done.stderr or f"Godot gave {done.returncode}"
    return ""


class Scripts(unittest.TestCase):
    def test_source_is_clean_and_typed(self) -> None:
        project = shared_project()
        source = [*project.glob("*.gd"), *project.glob("addons/**/*.gd")]
        self.assertGreater(len(source), 30)
        self.assertFalse(complaints(source, LINT + TYPES))

    def test_tests_are_clean(self) -> None:
        self.assertFalse(complaints(shared_project().glob("tests/*.gd"), LINT))

    def test_a_fault_in_an_add_on_is_found(self) -> None:
        script = shared_project() / "addons/faulty.gd"
        self.addCleanup(script.unlink)
        script.write_text("extends Node\nfunc f(a) -> void:\n\tvar b := 1\n", encoding="utf-8")
        self.assertIn("has no static type", complaints([script], TYPES))
        self.assertIn("never used", complaints([script], LINT))

    def test_lines_keep_to_the_style_guide(self) -> None:
        for folder in ("client_lib", "tests/godot", "tools"):
            for path in (SOURCE / folder).rglob("*.gd"):
                for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                    if len(line.expandtabs(4)) > 100 or re.search(r"^ |\s$", line):
                        with self.subTest(f"{path}:{number}"):
                            self.fail("over 100 columns, or spaces at an end")
