extends "mirror.gd"
# Mirrors each NavigationRegion3D as one tile of the walkable surface.

const Shapes := preload("shapes.gd")


func _init(link: Link, meshes: Meshes) -> void:
	super(link, meshes, "walkable")


func _takes(node: Node) -> bool:
	return node is NavigationRegion3D


func _update(record: Record) -> void:
	var region := record.node as NavigationRegion3D
	if _is_new_to(record, region):
		_watch(record, [region.get_global_transform, region.is_enabled])
		region.navigation_mesh_changed.connect(record.on_resource_changed)
		region.bake_finished.connect(record.on_resource_changed)
	var faces := _faces_of(region.navigation_mesh) if region.enabled else PackedVector3Array()
	if faces.is_empty():
		_put_item(record, record.id, {})
		return
	# A baked mesh floats one or two of its cells above the floor.
	var at := region.global_transform.translated(Vector3.DOWN * region.navigation_mesh.cell_height)
	_put_item(record, record.id, Shapes.place(_meshes.of_faces(faces), at))


# Its polygons are convex, so each is a fan of triangles.
static func _faces_of(mesh: NavigationMesh) -> PackedVector3Array:
	var faces := PackedVector3Array()
	var vertices := mesh.get_vertices() if mesh else PackedVector3Array()
	for index: int in mesh.get_polygon_count() if mesh else 0:
		var polygon := mesh.get_polygon(index)
		for corner: int in range(2, polygon.size()):
			for vertex: int in [polygon[0], polygon[corner - 1], polygon[corner]]:
				faces.append(vertices[vertex])
	return faces
