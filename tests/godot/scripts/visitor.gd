extends SceneTree
## A client of the demo game. It walks in at the front door, and quits once its meter is full.

var _client := PerceptClient.new()


func _initialize() -> void:
	Engine.max_fps = 60
	root.add_child(_client)
	change_scene_to_file("res://main.tscn")


func _physics_process(_delta: float) -> bool:
	var player := _client.get_player()
	if not player:
		return false
	var at := player.global_position
	_hold(&"right", at.x < 16.8)
	_hold(&"up", at.x >= 16.8 and at.z > 13)
	var door: Door = root.find_child("Front", true, false)
	if at.x >= 16.8 and at.z < 18.2 and not door.is_open and Engine.get_physics_frames() % 120 == 0:
		var use := InputEventAction.new()
		use.action = &"use"
		use.pressed = true
		root.push_input(use)
	if _client.get_meter() == 1:
		print("detected")
	return _client.get_meter() == 1


func _hold(action: StringName, is_held: bool) -> void:
	if is_held:
		Input.action_press(action)
	else:
		Input.action_release(action)
