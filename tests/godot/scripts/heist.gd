extends "case.gd"
## Plays parts of the demo game with its own keys.

var _museum: Museum
var _player: Thief
var _otto: Guard
var _client: PerceptClient


## Only the guards named stay, and the first of them stands still at `at`, facing west.
func _begin(guards: Array, at := Vector3(20, 0, 7.4)) -> void:
	_museum = preload("res://museum.tscn").instantiate()
	for other in _museum.get_node("Guards").get_children():
		if other.name not in guards:
			other.free()
	if guards:
		_otto = _museum.get_node("Guards/%s" % guards[0])
		_otto.position = at
		_otto.rotation.y = PI / 2
		guard = _otto.get_node("Observer")
	add(_museum)
	if _otto:
		_otto.set_physics_process(false)
	_museum.add_thief(1)
	_player = _museum.find_thief(1)
	thief = _player.target
	_client = add(PerceptClient.new())
	await frames(5)


func _exit_tree() -> void:
	for action in InputMap.get_actions():
		Input.action_release(action)


func _press(action: StringName) -> void:
	await frames(2)
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)
	await frames(2)


func _walk(action: StringName, has_arrived: Callable) -> void:
	Input.action_press(action)
	await until(has_arrived, "walking " + action)
	Input.action_release(action)


func _is_in(who: Guard, mode: Guard.Mode) -> Callable:
	return func() -> bool: return who.mode == mode


func test_the_guards_walk_their_routes_and_miss_a_thief_at_the_van() -> void:
	await _begin(["Otto", "Vera", "Hugo"])
	_otto.set_physics_process(true)
	var unvisited := {}
	for who: Guard in get_tree().get_nodes_in_group(&"guards"):
		for stop in who.route:
			unvisited[stop] = who
	var visit := func() -> bool:
		for stop: Vector3 in unvisited.keys():
			if unvisited[stop].position.distance_to(stop) < 1:
				unvisited.erase(stop)
		return unvisited.is_empty()
	var noticed := record(thief.noticed)
	await until(visit, "every stop", 70)
	check_equal(noticed, [], "what was noticed")


func test_the_diamond_can_be_stolen() -> void:
	await _begin([])
	_museum.get_node("VaultCamera").free()
	_player.position = Vector3(21, 0, 7)
	await _walk(&"right", func() -> bool: return _player.position.x > 22.4)
	await _press(&"use")
	await _walk(&"right", func() -> bool: return _player.position.x > 28.3)
	await _walk(&"up", func() -> bool: return _player.position.z < 5.7)
	await _press(&"use")
	check_equal(_museum.carrier, 1, "the carrier")
	_player.position = Vector3(7.2, 0, 21)
	await frames(2)
	check(_museum.is_won, "won")


func test_a_shadow_hides_a_thief_and_the_gem_says_so() -> void:
	await _begin(["Otto"], Vector3(22, 0, 7.4))
	_otto.get_node("Head/Torch").free()
	_museum.gallery_is_lit = false
	_player.position = Vector3(13.5, 0, 7.4)
	await seconds(4)
	check(not is_detected(), "hidden in the dark")
	check(_client.get_light() > 0 and _client.get_light() < 0.2, "a dark gem")
	_museum.gallery_is_lit = true
	await until(is_detected, "detection in the light", 4)
	check(_client.get_light() > 0.7, "a bright gem")


func test_crouching_hides_a_thief_behind_a_counter() -> void:
	await _begin(["Otto"], Vector3(21, 0, 11))
	_otto.rotation.y = PI
	Input.action_press(&"crouch")
	await frames(2)
	_player.position = Vector3(21, 0, 16.2)
	await seconds(4)
	check_equal(_client.get_meter(), 0.0, "the meter while crouched")
	Input.action_release(&"crouch")
	await until(is_detected, "detection while standing")


func test_running_is_heard_and_creeping_is_not() -> void:
	await _begin(["Otto"], Vector3(10, 0, 7.4))
	var heard := record(guard.sense_pulsed)
	for gait: StringName in [&"crouch", &"run"]:
		check_equal(heard, [], "footsteps so far")
		_player.position = Vector3(20, 0, 7.4)
		Input.action_press(gait)
		await _walk(&"left", func() -> bool: return _player.position.x < 13)
		Input.action_release(gait)
	check_equal(guard.get_state(thief), Percept.State.SUSPECTED, "after running")


func test_a_bottle_draws_a_guard_away() -> void:
	await _begin(["Otto"], Vector3(19, 0, 7.4))
	_otto.route = [_otto.position]
	_player.position = Vector3(21, 0, 9)
	await _press(&"throw")
	await until(_is_in(_otto, Guard.Mode.INVESTIGATE), "an investigation")
	_player.position = Vector3(7.2, 0, 21)
	_otto.set_physics_process(true)
	var is_there := func() -> bool: return _otto.position.distance_to(Vector3(21, 0, 1.5)) < 2.5
	await until(is_there, "arrival at the broken glass")


func test_a_takedown_leaves_a_body_and_a_uniform() -> void:
	await _begin(["Otto", "Vera"], Vector3(16, 0, 7.4))
	var vera: Guard = _museum.get_node("Guards/Vera")
	vera.set_physics_process(false)
	vera.rotation.y = PI
	_player.position = Vector3(20, 0, 7.4)
	Input.action_press(&"crouch")
	await _walk(&"left", func() -> bool: return _player.position.x < 17.4)
	await _press(&"use")
	check_equal(_otto.mode, Guard.Mode.DOWN, "the guard")
	await _press(&"use")
	Input.action_release(&"crouch")
	await frames(5)

	var clues := record(vera.observer.clue_found)
	var alerts := record(vera.observer.alert_changed)
	vera.position = Vector3(9, 0, 7.4)
	vera.rotation.y = -PI / 2
	await until(func() -> bool: return not clues.is_empty(), "the body is found")
	check_equal([clues[0][0], alerts[0][0]], [guard, 1.0], "the clue and the alert")
	await seconds(3)
	check_equal(vera.mode, Guard.Mode.INVESTIGATE, "with a thief in uniform in plain view")
	Input.action_press(&"run")
	await until(_is_in(vera, Guard.Mode.CHASE), "a chase, once he runs")


func test_the_camera_calls_a_guard_through_the_squad() -> void:
	await _begin(["Hugo"], Vector3(31, 0, 14))
	var states := record(guard.state_changed)
	_player.position = Vector3(29.5, 0, 3.5)
	await until(_is_in(_otto, Guard.Mode.CHASE), "a chase")
	check_equal(states[-1][3], "squad", "the cause")


func test_guards_hunt_down_a_thief_who_hides_and_he_starts_again() -> void:
	await _begin(["Otto"], Vector3(20, 0, 7.4))
	_player.position = Vector3(13, 0, 7.4)
	await until(_is_in(_otto, Guard.Mode.CHASE), "a chase")
	_player.position = Vector3(10.5, 0, 3.6) # Behind the screen.
	await until(_is_in(_otto, Guard.Mode.SEARCH), "a search")
	await seconds(0.5)
	check_equal(guard.get_search_points(thief, 3).size(), 3, "search points")
	_otto.set_physics_process(true)
	var hunted := _player.get_instance_id()
	await until(func() -> bool: return not is_instance_id_valid(hunted), "the catch", 45)
	check(_museum.find_thief(1).position.z > 20, "back at the van")


func test_a_guard_gives_up_when_no_place_is_left() -> void:
	await _begin(["Hugo"], Vector3(33, 0, 13))
	_player.position = Vector3(29, 0, 12.5)
	await until(_is_in(_otto, Guard.Mode.CHASE), "a chase")
	var ended := record(guard.search_ended)
	guard.profile = PerceptProfile.new()
	guard.profile.search_range_m = 1
	guard.profile.sight_dark_vision = 1
	_player.position = Vector3(7.2, 0, 21)
	await until(_is_in(_otto, Guard.Mode.PATROL), "the return to his patrol", 30)
	check_equal(ended, [[thief]], "search_ended")
