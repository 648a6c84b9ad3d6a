class_name Guard
extends CharacterBody3D
## A guard's behaviour. It reads nothing but its observer's beliefs, so it cannot cheat.

enum Mode { PATROL, INVESTIGATE, CHASE, SEARCH, DOWN }

const SPEEDS: Array[float] = [1.3, 2.0, 4.3, 2.8]
const MARKS: Array[String] = ["", "?", "!", "?!", "zz"]
const CATCH_REACH := 1.0
const LOOK_AROUND_S: Array[float] = [2.0, 4.0, 0.0, 0.8]
const SEARCH_LIMIT_S := 45.0

## The places that it walks between.
@export var route: PackedVector3Array
@export var mode := Mode.PATROL
@export var has_uniform := true

var _quarry: PerceptEntity3D
var _next_stop: int = 0
var _wait_s := 0.0 # Before it sets off.
var _looked_s := 0.0 # Since it arrived.
var _mode_s := 0.0

@onready var observer: PerceptObserver3D = $Observer
@onready var agent: NavigationAgent3D = $Agent
@onready var _head: Node3D = $Head
@onready var _figure: Figure = $Figure
@onready var _mark: Label3D = $Mark


func _ready() -> void:
	agent.target_position = position


func _process(_delta: float) -> void:
	var is_down := mode == Mode.DOWN
	_figure.is_lying = is_down
	_figure.wears_uniform = has_uniform
	_head.visible = not is_down
	_mark.text = MARKS[mode]
	_mark.modulate = Color.TOMATO if mode == Mode.CHASE else Color.GOLD
	_mark.scale = Vector3.ONE * (0.55 if is_down else 1.0)
	var prompt := "Knock him out" if mode != Mode.CHASE else ""
	if is_down:
		prompt = "Take his uniform" if has_uniform else ""
	($Usable as Usable).prompt = prompt


func _physics_process(delta: float) -> void:
	if not is_multiplayer_authority() or mode == Mode.DOWN:
		return
	_mode_s += delta
	_wait_s -= delta
	if mode == Mode.CHASE:
		_chase()
	if not agent.is_navigation_finished():
		_walk(delta)
		return
	_looked_s += delta
	_head.rotation.y = sin(_looked_s * TAU / maxf(LOOK_AROUND_S[mode], 2.0)) * 0.9
	if _looked_s > LOOK_AROUND_S[mode] and mode != Mode.CHASE:
		_choose_next_place()


func _walk(delta: float) -> void:
	var way := (agent.get_next_path_position() - position).slide(Vector3.UP).normalized()
	rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), 5.0 * delta)
	_head.rotation.y = move_toward(_head.rotation.y, 0.0, 3.0 * delta)
	if _wait_s <= 0.0:
		velocity = way * SPEEDS[mode]
		move_and_slide()
		position.y = 0.0


func _chase() -> void:
	if not is_instance_valid(_quarry):
		_enter(Mode.PATROL, route[_next_stop])
	elif Engine.get_physics_frames() % 10 == 0:
		var believed := observer.get_last_known_position(_quarry)
		if believed.is_finite():
			agent.target_position = believed
		if position.distance_to(_quarry.global_position) < CATCH_REACH:
			(_quarry.get_parent() as Thief).catch()


func _choose_next_place() -> void:
	if mode == Mode.SEARCH and is_instance_valid(_quarry) and _mode_s < SEARCH_LIMIT_S:
		# With none, the search has only just begun or his mates have the places that are left.
		var places := observer.get_search_points(_quarry)
		_enter(Mode.SEARCH, position if places.is_empty() else places[0])
		return
	_next_stop = (_next_stop + 1) % route.size()
	_enter(Mode.PATROL, route[_next_stop])


func _enter(next: Mode, place: Vector3) -> void:
	if next != mode:
		_mode_s = 0.0
		# He turns and stares for a moment, which is the thief's chance to get away.
		_wait_s = 1.2 if next == Mode.INVESTIGATE else 0.0
	mode = next
	_looked_s = 0.0
	agent.target_position = place


func _investigate(at: Vector3) -> void:
	if mode == Mode.PATROL or mode == Mode.INVESTIGATE:
		_enter(Mode.INVESTIGATE, at)


func _on_state_changed(
	target: PerceptEntity3D, state: Percept.State, at: Vector3, _cause: String
) -> void:
	if mode == Mode.DOWN:
		return
	var is_thief := target is PerceptTarget3D
	match state:
		Percept.State.SUSPECTED:
			_investigate(at)
		Percept.State.DETECTED, Percept.State.TRACKED:
			if is_thief:
				_quarry = target
				_enter(Mode.CHASE, at)
	var has_slipped := state != Percept.State.DETECTED and state != Percept.State.TRACKED
	if is_thief and target == _quarry and mode == Mode.CHASE and has_slipped:
		_enter(Mode.SEARCH, at)


func _on_sense_pulsed(_target: PerceptEntity3D, _sense: String, at: Vector3, _power: float) -> void:
	# Another noise, while he is already on his way to one, draws him on.
	if mode == Mode.INVESTIGATE:
		_investigate(at)


func _on_clue_found(_body: PerceptEntity3D, at: Vector3) -> void:
	_investigate(at)


func _on_search_ended(target: PerceptEntity3D) -> void:
	if mode == Mode.SEARCH and target == _quarry:
		_enter(Mode.PATROL, route[_next_stop])


func _on_used(thief: Thief) -> void:
	if mode == Mode.DOWN:
		has_uniform = false
		thief.is_disguised = true
	elif mode != Mode.CHASE:
		mode = Mode.DOWN
		collision_layer = 0
		observer.down = true
		observer.stance = "prone"
		observer.clue = 1.0
