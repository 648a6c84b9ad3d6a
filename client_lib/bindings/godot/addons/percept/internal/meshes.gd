extends RefCounted
# Uploads each mesh once, under an id made from its content, and releases it after its last use.
# The id is the same in a later run, so a save finds its meshes again.

const Ids := preload("ids.gd")
const Link := preload("link.gd")

var _link: Link
var _uses: Dictionary[int, int] = {} # By id, for each mesh that the world has.
var _unused: Dictionary[int, bool] = {}
var _of_resource: Dictionary[int, int] = {} # Ids, by the instance id of their shape.


func _init(link: Link) -> void:
	_link = link


# Each of these gives the mesh's id, or 0 if it could not be uploaded now.
func of_faces(
	faces: PackedVector3Array, materials := PackedInt32Array(), names := PackedStringArray()
) -> int:
	var id := Ids.of_bytes(var_to_bytes([faces, materials, names]))
	if _uses.has(id):
		return id
	return _note_upload(id, _link.host.upload_triangles(id, faces, materials, names))


func of_concave(shape: ConcavePolygonShape3D) -> int:
	var id := _known_id(shape)
	return id if id != 0 else _remember(shape, of_faces(shape.get_faces()))


func of_heightmap(shape: HeightMapShape3D) -> int:
	var id := _known_id(shape)
	if id != 0:
		return id
	id = Ids.of_bytes(var_to_bytes([shape.map_data, shape.map_width]))
	if not _uses.has(id):
		id = _note_upload(id, _link.host.upload_heightfield(id, shape.map_data, shape.map_width))
	return _remember(shape, id)


func count_use(id: int, change: int) -> void:
	if _uses.has(id):
		_uses[id] += change
		if _uses[id] == 0:
			_unused[id] = true


# Releases go out ahead of the open frame, so call this when none is open.
func release_unused() -> void:
	if _unused.is_empty():
		return
	for id: int in _unused:
		if _uses.get(id) == 0 and _link.host.release_mesh(id) == Percept.Status.OK:
			_uses.erase(id)
	_unused.clear()
	for instance: int in _of_resource.keys():
		if not is_instance_id_valid(instance):
			_of_resource.erase(instance)


func forget_uploads() -> void:
	_uses.clear()
	_unused.clear()


func _known_id(shape: Shape3D) -> int:
	var id: int = _of_resource.get(shape.get_instance_id(), 0)
	return id if _uses.has(id) else 0


func _remember(shape: Shape3D, id: int) -> int:
	if not _of_resource.has(shape.get_instance_id()):
		shape.changed.connect(_on_shape_changed.bind(shape.get_instance_id()))
	_of_resource[shape.get_instance_id()] = id
	return id


func _on_shape_changed(instance: int) -> void:
	_of_resource[instance] = 0


func _note_upload(id: int, status: int) -> int:
	if status == Percept.Status.BUSY or status == Percept.Status.DISCONNECTED:
		return 0
	if status != Percept.Status.OK:
		push_error("Percept: " + _link.host.get_error())
	_uses[id] = 0
	_unused[id] = true
	return id
