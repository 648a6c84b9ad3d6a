extends SceneTree
## Compiles each script named after "--". The project's settings make warnings into errors.


func _initialize() -> void:
	var failed := false
	for path in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		failed = failed or not script or script.get_instance_base_type().is_empty()
	quit(1 if failed else 0)
