extends "mirror.gd"
# Mirrors each NavigationLink3D, such as a ladder or a jump, as a link of the walkable surface.


func _init(link: Link, meshes: Meshes) -> void:
	super(link, meshes, "link")


func _takes(node: Node) -> bool:
	return node is NavigationLink3D


func _update(record: Record) -> void:
	var node := record.node as NavigationLink3D
	if _is_new_to(record, node):
		_watch(record, [node.get_global_start_position, node.get_global_end_position])
		_watch(record, [node.is_enabled, node.is_bidirectional])
	var fields: Dictionary = {
		"from": node.get_global_start_position(),
		"to": node.get_global_end_position(),
		"both_ways": node.bidirectional,
	}
	_put_item(record, record.id, fields if node.enabled else {})
