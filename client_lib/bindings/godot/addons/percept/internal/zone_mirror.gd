extends "body_mirror.gd"
# Mirrors an Area3D under an observer as the zone of one of its senses. Its first shape becomes an
# occluder that blocks nothing.

const ZONE_META := &"percept_zone"


func _takes(node: Node) -> bool:
	return node is Area3D and node.has_meta(ZONE_META) and node.get_parent() is PerceptObserver3D


func _update(record: Record) -> void:
	var area := record.node as Area3D
	if _is_new_to(record, area):
		_watch(record, [area.get_global_transform])
	record.cache.get_or_add("labels", {})
	var shapes: Dictionary[int, Dictionary] = {}
	for shape_owner: int in area.get_shape_owners():
		_add_shapes(record, shape_owner, shapes)
	var fields: Dictionary = {} if shapes.is_empty() else shapes.values()[0]
	if not fields.is_empty():
		fields.enabled = false
	var keys_before: Array = record.items[record.id].keys() if record.items else []
	_put_item(record, record.id, fields)
	# A new occluder must exist before the observer names it.
	if record.items and fields.keys() != keys_before:
		var observer := area.get_parent() as PerceptObserver3D
		var key := "zones.%s" % area.get_meta(ZONE_META)
		_link.command("entity", {"id": observer.id, key: record.id})
