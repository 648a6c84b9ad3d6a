@tool
@abstract
class_name PerceptEntity3D
extends Node3D
## What [PerceptTarget3D] and [PerceptObserver3D] share: a body that can be sensed.
##
## Put the node at its character's feet. It faces along its -Z axis. Methods take effect on the peer
## that runs the [PerceptWorld], and do nothing on the others.

@warning_ignore_start("unused_signal") # The world emits it.
## Emitted when an observer's belief about this entity changes state.
signal noticed(observer: PerceptEntity3D, state: Percept.State)

signal _edited

const _Link := preload("internal/link.gd")
const _Gizmo := preload("internal/gizmo.gd")

## [code]standing[/code], [code]crouched[/code], [code]prone[/code], or a stance of your own.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "standing,crouched,prone")
var stance: String = "standing":
	set(value):
		stance = value
		_edit()
## Dead or knocked out. Its senses end, but others still sense it.
@export var down: bool = false:
	set(value):
		down = value
		_edit()
## Above 0, it is a clue, such as a body: it alerts whoever finds it, by this much.
@export_range(0.0, 1.0, 0.01) var clue: float = 0.0:
	set(value):
		clue = value
		_edit()
## The team that observers take it for until they see through it; 0 is no disguise.
@export_range(0, 16, 1, "or_greater") var disguise_team: int = 0:
	set(value):
		disguise_team = value
		_edit()
## Camouflage, on top of light: 0 is invisible.
@export_range(0.0, 1.0, 0.01, "or_greater") var visibility: float = 1.0:
	set(value):
		visibility = value
		_edit()

@export_group("More")
## Labels for sensors and for a profile's [code]notice_tags[/code].
@export var tags := PackedStringArray():
	set(value):
		tags = value
		_edit()
## The entity that this one counts as, such as the holder of a lantern.
@export var represents: PerceptEntity3D:
	set(value):
		represents = value
		_edit()
## The vehicle that it rides, whose colliders do not block its own view.
@export var rides: PerceptEntity3D:
	set(value):
		rides = value
		_edit()
## Any other fields of the [code]entity[/code] verb, such as [code]passive_db[/code] or
## [code]size_m[/code]. A field keeps its value when its entry is erased. See also
## [method set_field].
@export var fields: Dictionary[String, Variant] = {}:
	set(value):
		fields = value.duplicate()
		_edit()

## Its id in events and in [code]percept explain[/code]; 0 while it is in no world.
var id: int:
	get:
		return _id

var _id: int = 0
var _link: _Link
var _gizmo: _Gizmo


## Makes a one-off sound at this entity's head. [param loudness_db] is measured at 1 m.
func make_sound(loudness_db: float, sound_tags: PackedStringArray = []) -> void:
	_command("sound", {"source": _id, "loudness_db": loudness_db, "tags": sound_tags})


## Sets one entry of [member fields]. Null clears an optional field.
func set_field(key: String, value: Variant) -> void:
	fields[key] = value
	_edit()


## How well it is lit, 0 to 1. Players on other peers use [method PerceptClient.get_light].
func get_light() -> float:
	return _ask("light_at", {"entity": _id}).get("value", 1.0)


func _notification(what: int) -> void:
	if what != NOTIFICATION_READY:
		return
	if Engine.is_editor_hint():
		set_notify_local_transform(true)
		_redraw()
	else:
		get_tree().physics_frame.connect(_check_for_world, CONNECT_ONE_SHOT)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	var depth := _collider_depth()
	if depth > 0.5:
		warnings.append(
			"This node marks the feet, but its character's collider reaches %.1f m lower." % depth
			+ " Move the node down."
		)
	if represents == self or rides == self:
		warnings.append("An entity cannot represent or ride itself.")
	return warnings


# The fields of its entity item. Those that hold nodes are turned into ids by the world.
func _describe() -> Dictionary:
	var described: Dictionary = {
		"name": str(get_parent().name).left(64),
		"stance": stance,
		"down": down,
		"clue": clue,
		"disguise_team": disguise_team,
		"visibility": visibility,
		"tags": tags.duplicate(),
		"represents": represents.id if is_instance_valid(represents) else 0,
		"rides": rides.id if is_instance_valid(rides) else 0,
	}
	described.merge(fields.duplicate(true), true)
	return described


# The node whose -Z axis it looks along, if that is not this one.
func _get_head() -> Node3D:
	return null


func _edit() -> void:
	_edited.emit()
	if is_node_ready() and (_gizmo or Engine.is_editor_hint()):
		_redraw()
		update_configuration_warnings()


func _redraw() -> void:
	if not _gizmo:
		_gizmo = _Gizmo.new()
		add_child(_gizmo, false, INTERNAL_MODE_BACK)
	_gizmo.draw_body(stance)


func _command(verb: String, command_fields: Dictionary) -> void:
	if _link:
		_link.command(verb, command_fields)


func _ask(verb: String, query_fields: Dictionary) -> Dictionary:
	return _link.ask(verb, query_fields) if _link else {}


# How far below this node its character's collider ends.
func _collider_depth() -> float:
	var depth := 0.0
	if not is_inside_tree() or get_parent() is not CharacterBody3D:
		return depth
	for sibling: Node in get_parent().get_children():
		var collider := sibling as CollisionShape3D
		if collider and collider.shape:
			var bounds := collider.global_transform * collider.shape.get_debug_mesh().get_aabb()
			depth = maxf(depth, global_position.y - bounds.position.y)
	return depth


func _check_for_world() -> void:
	if is_inside_tree() and not _link:
		push_warning("Percept: %s is in a game that has no PerceptWorld node." % get_path())
