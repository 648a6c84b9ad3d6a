extends "case.gd"
## Pausing, respawning, changing scene and saving, with no code for Percept.


func _confidence() -> float:
	return world.ask("beliefs", {observer = guard}).beliefs[0].value


func _is_full(client: PerceptClient) -> Callable:
	return func() -> bool: return client.get_meter() == 1


func _lose_the_thief() -> void:
	await until(is_detected, "detection")
	thief.position = OUT_OF_RANGE
	await until(func() -> bool: return guard.get_state(thief) == Percept.State.LOST, "loss")


func _add_level() -> Node3D:
	var level: Node3D = add(Node3D.new(), {name = "Level"})
	guard = add(PerceptObserver3D.new(), {name = "Guard"}, level)
	world = add(PerceptWorld.new(), {name = "World"}, level)
	thief = add(PerceptTarget3D.new(), {name = "Thief", position = IN_VIEW}, level)
	add(CSGBox3D.new(), {name = "Crate", position = Vector3(4, 0, 0), use_collision = true}, level)
	for child in level.get_children():
		child.owner = level
	return level


func test_nothing_decays_while_the_game_is_paused() -> void:
	add_cast()
	await _lose_the_thief()
	get_tree().paused = true
	var before := _confidence()
	await seconds(5)
	check_equal(_confidence(), before, "the confidence")
	get_tree().paused = false
	await seconds(1)
	check(_confidence() < before, "it decays again")


func test_a_respawned_player_is_a_stranger_whose_meter_works() -> void:
	add_cast()
	var client: PerceptClient = add(PerceptClient.new())
	for new_name: String in ["Thief", "Another"]:
		await until(_is_full(client), "a full meter")
		thief.free()
		thief = add(PerceptTarget3D.new(), {name = new_name, position = OUT_OF_RANGE})
		await seconds(1)
		check_equal(guard.get_state(thief), Percept.State.UNDETECTED, "the new thief")
		check_equal(client.get_meter(), 0.0, "its meter")
		thief.position = IN_VIEW
	await until(_is_full(client), "a full meter at the end")


func test_a_node_that_changes_parent_keeps_its_beliefs() -> void:
	add_cast()
	await _lose_the_thief()
	var van: Node = add(Node3D.new())
	guard.reparent(van)
	thief.reparent(van)
	await frames(5)
	check_equal(guard.get_last_known_position(thief), IN_VIEW, "the belief")


func test_a_new_level_is_added_before_the_old_one_is_freed() -> void:
	var client: PerceptClient = add(PerceptClient.new())
	var level := _add_level()
	await until(_is_full(client), "a full meter")
	level.queue_free()
	_add_level()
	await frames(3)
	check_equal(client.get_meter(), 0.0, "the meter in the new level")
	await until(_is_full(client), "a full meter in the new level")


func test_a_world_outlives_its_levels() -> void:
	add_cast()
	var wall := add_wall()
	await seconds(2)
	check(not is_detected(), "behind the first level's wall")
	for node: Node in [wall, guard, thief]:
		node.free()
	guard = add(PerceptObserver3D.new(), {name = "Guard"})
	thief = add(PerceptTarget3D.new(), {name = "Thief", position = IN_VIEW})
	await until(is_detected, "detection in the second")


func test_a_packed_scene_holds_its_beliefs() -> void:
	var level := _add_level()
	await _lose_the_thief()
	var saved := _confidence()
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, "res://tests/saved_game.tscn")
	level.free()
	level = add((load("res://tests/saved_game.tscn") as PackedScene).instantiate())
	world = level.get_node("World")
	guard = level.get_node("Guard")
	thief = level.get_node("Thief")
	await frames(3)
	check(absf(_confidence() - saved) < 0.01, "the confidence")
	check_equal(guard.get_last_known_position(thief), IN_VIEW, "the last known position")
	check_equal(guard.get_state(thief), Percept.State.LOST, "the state")


func test_a_load_takes_the_scene_as_it_is_now() -> void:
	add_cast()
	guard.profile = PerceptProfile.new()
	await _lose_the_thief()
	var wall := add_wall()
	var gone: Node = add(PerceptTarget3D.new(), {position = Vector3(1, 0, -2), player = false})
	var usual := guard.profile.sight_range_m
	guard.profile.sight_range_m = 1
	var save := world.save_state()
	guard.profile.sight_range_m = usual
	wall.free()
	gone.free()
	guard.forget(thief)
	await seconds(1)
	world.load_state(save)
	await seconds(2)
	check_equal(guard.get_last_known_position(thief), IN_VIEW, "the saved belief")
	check_equal(world.ask("beliefs", {observer = guard}).beliefs.size(), 1, "beliefs")
	check_equal(passing(), 1.0, "where the saved wall stood")
	thief.position = IN_VIEW
	await until(is_detected, "detection with today's profile")


func test_a_damaged_save_changes_nothing() -> void:
	expected_logs = ["not from save_state", "refused \"restore\""]
	add_cast()
	await _lose_the_thief()
	var parts: Dictionary = bytes_to_var(world.save_state())
	parts.checkpoint = parts.checkpoint.slice(0, 100)
	for bytes: PackedByteArray in [var_to_bytes("something else"), var_to_bytes(parts)]:
		world.load_state(bytes)
		await frames(2)
		check_equal(guard.get_last_known_position(thief), IN_VIEW, "the belief")
