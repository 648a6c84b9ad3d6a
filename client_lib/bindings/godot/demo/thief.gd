class_name Thief
extends CharacterBody3D
## A player. Its peer sends the keys, and the server moves it.

signal threw_bottle(from: Vector3, velocity: Vector3)
signal caught

enum Gait { CROUCH, WALK, RUN }

const SPEEDS: Array[float] = [1.6, 2.8, 5.4]
const FOOTSTEPS_DB: Array[float] = [28.0, 44.0, 62.0]
const STRIDE := 1.1
const GUARDS_TEAM: int = 1

@export var gait := Gait.WALK
@export var is_disguised := false
@export var bottles: int = 3

var peer: int

var _heading := Vector2.ZERO
var _since_step := 0.0

@onready var target: PerceptTarget3D = $Target
@onready var _figure: Figure = $Figure


func _enter_tree() -> void:
	peer = name.to_int()
	($Target as PerceptTarget3D).peer = peer


func _process(_delta: float) -> void:
	_figure.is_crouched = gait == Gait.CROUCH
	_figure.wears_uniform = is_disguised


func _physics_process(delta: float) -> void:
	if peer == multiplayer.get_unique_id():
		_send_keys()
	if not is_multiplayer_authority():
		return
	target.stance = "crouched" if gait == Gait.CROUCH else "standing"
	# No guard creeps or sprints about his own museum.
	target.disguise_team = GUARDS_TEAM if is_disguised and gait == Gait.WALK else 0
	velocity = Vector3(_heading.x, 0.0, _heading.y) * SPEEDS[gait]
	move_and_slide()
	position.y = 0.0
	if _heading:
		rotation.y = rotate_toward(rotation.y, atan2(-_heading.x, -_heading.y), 12.0 * delta)
	_since_step += get_real_velocity().length() * delta
	if _since_step > STRIDE:
		_since_step = 0.0
		target.make_sound(FOOTSTEPS_DB[gait], ["footstep"])


func _unhandled_input(event: InputEvent) -> void:
	if peer != multiplayer.get_unique_id():
		return
	if event.is_action_pressed(&"use"):
		_use.rpc_id(1)
	elif event.is_action_pressed(&"throw"):
		_throw.rpc_id(1)


func catch() -> void:
	caught.emit()


func _send_keys() -> void:
	var wanted := Gait.WALK
	if Input.is_action_pressed(&"crouch"):
		wanted = Gait.CROUCH
	elif Input.is_action_pressed(&"run"):
		wanted = Gait.RUN
	_steer.rpc_id(1, Input.get_vector(&"left", &"right", &"up", &"down"), wanted)


@rpc("any_peer", "call_local", "unreliable_ordered")
func _steer(heading: Vector2, wanted: Gait) -> void:
	if _is_from_player() and heading.is_finite() and wanted in Gait.values():
		_heading = heading.limit_length()
		gait = wanted


@rpc("any_peer", "call_local", "reliable")
func _use() -> void:
	var usable := Usable.find_near(self)
	if _is_from_player() and usable:
		usable.use(self)


@rpc("any_peer", "call_local", "reliable")
func _throw() -> void:
	if _is_from_player() and bottles > 0:
		bottles -= 1
		threw_bottle.emit(position + Vector3.UP * 1.3, -basis.z * 11.0 + Vector3.UP * 3.0)


func _is_from_player() -> bool:
	return is_multiplayer_authority() and multiplayer.get_remote_sender_id() == peer
