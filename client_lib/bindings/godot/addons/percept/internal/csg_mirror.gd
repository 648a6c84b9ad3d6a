extends "occluder_mirror.gd"
# Mirrors each CSG tree that has collision as one mesh. A face takes the Percept material in the
# metadata of its visual material.


func _takes(node: Node) -> bool:
	return node is CSGShape3D and node.get_parent() is not CSGShape3D


func _update(record: Record) -> void:
	var csg := record.node as CSGShape3D
	if _is_new_to(record, csg):
		# Each rebuild makes a new mesh, which becomes the node's base.
		_watch(record, [csg.get_global_transform, csg.get_base])
		_watch(record, [csg.is_using_collision, csg.get_collision_layer])
	var items: Dictionary[int, Dictionary] = {}
	if csg.use_collision and csg.collision_layer & collision_mask:
		if record.cache.get("base") != csg.get_base():
			record.cache = {"base": csg.get_base(), "mesh": _upload(csg.get_meshes())}
		if record.cache.mesh != null:
			var mesh: int = record.cache.mesh
			items[record.id] = Shapes.place(mesh, csg.global_transform)
			items[record.id].merge(_labels(csg, _material_of(csg)))
	elif not record.cache.is_empty():
		record.cache.clear() # Its mesh is about to be released.
	_replace_items(record, items)


# The mesh's id, or null if it has no faces.
func _upload(transform_and_mesh: Array) -> Variant:
	if transform_and_mesh.is_empty():
		return null
	var mesh: Mesh = transform_and_mesh[1]
	var faces := PackedVector3Array()
	var materials := PackedInt32Array()
	var names := PackedStringArray()
	for surface: int in mesh.get_surface_count():
		var vertices: PackedVector3Array = mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
		var of_surface := PackedInt32Array()
		@warning_ignore("integer_division")
		of_surface.resize(vertices.size() / 3)
		of_surface.fill(surface)
		faces.append_array(vertices)
		materials.append_array(of_surface)
		names.append(_material_of(mesh.surface_get_material(surface)))
	if faces.is_empty():
		return null
	return _meshes.of_faces(faces, materials, names)
