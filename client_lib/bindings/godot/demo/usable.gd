class_name Usable
extends Node3D
## A place at which a thief can press the use key.

signal used(thief: Node3D)

const REACH := 1.7

## What the key would do; empty while it does nothing.
@export var prompt := ""


func _init() -> void:
	add_to_group(&"usables")


## The nearest one within a node's reach, or null.
static func find_near(user: Node3D) -> Usable:
	var nearest: Usable = null
	var least := REACH
	for usable: Usable in user.get_tree().get_nodes_in_group(&"usables"):
		var distance := (usable.global_position - user.global_position).slide(Vector3.UP).length()
		if distance < least and not usable.prompt.is_empty():
			nearest = usable
			least = distance
	return nearest


func use(thief: Node3D) -> void:
	used.emit(thief)
