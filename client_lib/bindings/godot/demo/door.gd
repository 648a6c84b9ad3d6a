class_name Door
extends Node3D
## A sliding door. Percept follows its collider, so it needs no code for sight, sound or light.

const SLIDE := 1.9
const GUARD_REACH := 1.9

@export var is_open := false

var _opened_by_guard := false

@onready var _leaf: Node3D = $Leaf


func _physics_process(delta: float) -> void:
	_leaf.position.x = move_toward(_leaf.position.x, SLIDE if is_open else 0.0, 4.0 * delta)
	($Usable as Usable).prompt = "Shut the door" if is_open else "Open the door"
	if not is_multiplayer_authority():
		return
	var is_wanted := get_tree().get_nodes_in_group(&"guards").any(_is_passing)
	if is_wanted and not is_open:
		is_open = true
		_opened_by_guard = true
	elif _opened_by_guard and not is_wanted:
		is_open = false
		_opened_by_guard = false


func _is_passing(guard: Guard) -> bool:
	var distance := guard.global_position.distance_to(global_position)
	return guard.mode != Guard.Mode.DOWN and distance < GUARD_REACH


func _on_used(_thief: Thief) -> void:
	is_open = not is_open
	_opened_by_guard = false
