extends SceneTree
## Runs each test_ function of the script named after "--", or only those named after that.

const Case := preload("case.gd")


class Log:
	extends Logger

	var lines := PackedStringArray()

	func _log_error(
		_function: String, file: String, line: int, code: String, rationale: String,
		_notify: bool, _type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		lines.append("%s %s (%s:%d)" % [code, rationale, file, line])


var _log := Log.new()


func _initialize() -> void:
	OS.add_logger(_log)
	var words := OS.get_cmdline_user_args()
	var script: GDScript = load("res://tests/%s.gd" % words[0])
	var passed := 0
	var failed := 0
	for method in script.get_script_method_list():
		var test: String = method.name
		if test.begins_with("test_") and (words.size() == 1 or test in words):
			var failures := await _run(script, test)
			print("FAIL " if failures else "ok   ", test)
			for failure in failures:
				print("     ", failure)
			failed += 1 if failures else 0
			passed += 0 if failures else 1
	OS.remove_logger(_log)
	quit(0 if passed > 0 and failed == 0 else 1)


func _run(script: GDScript, test: String) -> PackedStringArray:
	await process_frame
	_log.lines.clear()
	var case: Case = script.new()
	case.name = "Case"
	root.add_child(case)
	await case.call(test)
	var failures := case.failures
	var expected := case.expected_logs
	if case.checks == 0:
		failures.append("it checked nothing")
	paused = false
	case.free()
	for part in expected:
		if not part in "\n".join(_log.lines):
			failures.append("never logged: " + part)
	for line in _log.lines:
		if not Array(expected).any(func(part: String) -> bool: return part in line):
			failures.append("logged: " + line)
	return failures
