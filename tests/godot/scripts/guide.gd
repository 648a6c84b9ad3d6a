extends SceneTree
## Builds the scene that steps.json describes, plays it, and prints what the meter shows.


func _initialize() -> void:
	var scene := Node3D.new()
	for step: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://steps.json")):
		if step.add:
			_add_node(scene, step.add, step["set"])
		if step.attach:
			var script := GDScript.new()
			script.source_code = step.script
			script.reload()
			scene.get_node(step.attach).set_script(script)
	root.add_child(scene)
	await create_timer(5).timeout
	var meter: PerceptMeter = get_first_node_in_group(&"percept_meters")
	print("behind the wall: ", meter.get_client().get_meter())
	Input.action_press(&"ui_right")
	await create_timer(1).timeout
	Input.action_release(&"ui_right")
	for frame in 600:
		if meter.get_client().get_meter() < 1:
			await process_frame
	print("in the open: ", meter.get_client().get_meter())
	quit()


func _add_node(scene: Node, type: String, properties: Dictionary) -> void:
	var node: Node = ClassDB.instantiate(type) if ClassDB.class_exists(type) else null
	for script_class in ProjectSettings.get_global_class_list():
		if script_class["class"] == type:
			node = load(script_class.path).new()
	node.name = type
	for key: String in properties:
		var text: String = properties[key]
		node.set(key, str_to_var("Vector3" + text if text.begins_with("(") else text))
	scene.add_child(node)
