class_name Bottle
extends Node3D
## Flies until it hits something, and then leaves a ring that spreads.

signal broke(at: Vector3)

const LOUDNESS_DB := 80.0
const RING_S := 0.8

@export var is_broken := false

var velocity: Vector3

var _broken_s := 0.0


func _physics_process(delta: float) -> void:
	if is_broken:
		_spread_ring(delta)
	elif is_multiplayer_authority():
		_fly(delta)


func _fly(delta: float) -> void:
	velocity.y -= 9.8 * delta
	($Glass as Node3D).rotate_x(12.0 * delta)
	var ray := PhysicsRayQueryParameters3D.create(position, position + velocity * delta, 1)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	position = hit.get("position", ray.to)
	is_broken = not hit.is_empty() or position.y < 0.0
	if is_broken:
		broke.emit(position)


func _spread_ring(delta: float) -> void:
	_broken_s += delta
	var ring: Node3D = $Ring
	ring.visible = _broken_s < RING_S
	ring.scale = Vector3(1.0, 0.0, 1.0) * _broken_s * 6.0 + Vector3.ONE * 0.1
	($Glass as Node3D).hide()
	if _broken_s > RING_S and is_multiplayer_authority():
		queue_free()
