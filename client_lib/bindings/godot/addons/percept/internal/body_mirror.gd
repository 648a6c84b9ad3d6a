extends "occluder_mirror.gd"
# Mirrors physics bodies, one occluder for each shape. An Area3D counts if it has a material of its
# own, as smoke does.

# Ids are made for this many shapes of one CollisionPolygon3D.
const SHAPES_PER_OWNER: int = 1 << 16


# A shape or an entity that comes or goes changes its parent's occluders.
func add(node: Node) -> void:
	super(node)
	_refresh_parent(node)


func remove(node: Node) -> void:
	super(node)
	_refresh_parent(node)


func _takes(node: Node) -> bool:
	return node is PhysicsBody3D or (node is Area3D and node.has_meta(MATERIAL_META))


func _update(record: Record) -> void:
	var body := record.node as CollisionObject3D
	if record.cache.is_empty():
		record.cache = {"left_out": _is_part_of_character(body), "labels": {}}
	var items: Dictionary[int, Dictionary] = {}
	if not record.cache.left_out:
		if _is_new_to(record, body):
			_watch(record, [body.get_collision_layer])
			_watch(record, [body.get_global_transform], _is_movable(body))
		if body.collision_layer & collision_mask:
			for shape_owner: int in body.get_shape_owners():
				_add_shapes(record, shape_owner, items)
	_replace_items(record, items)


func _add_shapes(record: Record, shape_owner: int, items: Dictionary[int, Dictionary]) -> void:
	var body := record.node as CollisionObject3D
	var holder := body.shape_owner_get_owner(shape_owner) as Node3D
	if holder and _is_new_to(record, holder):
		_watch_holder(record, holder)
	if body.is_shape_owner_disabled(shape_owner):
		return
	var at := body.global_transform * body.shape_owner_get_transform(shape_owner)
	for index: int in body.shape_owner_get_shape_count(shape_owner):
		var shape := body.shape_owner_get_shape(shape_owner, index)
		_watch_resource(record, shape)
		var fields := _shapes.describe(shape, at)
		if not fields.is_empty():
			fields.merge(_cached_labels(record, holder if holder else body))
			items[Ids.of_part(record.id, shape_owner * SHAPES_PER_OWNER + index)] = fields


func _watch_holder(record: Record, holder: Node3D) -> void:
	var shape := holder as CollisionShape3D
	var polygon := holder as CollisionPolygon3D
	if shape:
		_watch(record, [shape.get_transform, shape.is_disabled, shape.get_shape])
	elif polygon:
		_watch(record, [polygon.get_transform, polygon.is_disabled])
		_watch(record, [polygon.get_polygon, polygon.get_depth])


func _cached_labels(record: Record, holder: Node) -> Dictionary:
	var cached: Dictionary = record.cache.labels
	if not cached.has(holder):
		var labels := _labels(record.node, _material_of(holder))
		labels.movable = _is_movable(record.node)
		var entity := _entity_under(record.node)
		if entity:
			labels.owner = entity.id
		cached[holder] = labels
	return cached[holder]


func _refresh_parent(node: Node) -> void:
	if node is CollisionShape3D or node is CollisionPolygon3D or node is PerceptEntity3D:
		refresh(node.get_parent())


static func _is_movable(body: Node) -> bool:
	return body is AnimatableBody3D or body is not StaticBody3D


# Characters are on layer 1 like everything else unless someone moves them. As occluders, their
# capsules and hit boxes would muffle sounds like walls.
static func _is_part_of_character(node: Node) -> bool:
	while node:
		if node is CharacterBody3D and _entity_under(node):
			return true
		node = node.get_parent()
	return false
