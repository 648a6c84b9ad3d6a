extends RefCounted
# Gives the fields of the occluder that matches a Shape3D, as Godot's own rays meet it.

const Meshes := preload("meshes.gd")

# A WorldBoundaryShape3D has no end. A slab of this size stands for it.
const BOUNDARY_SIZE := Vector3(8192.0, 256.0, 8192.0)
# Percept refuses a size of 0, which Godot allows.
const LEAST_SIZE_M := 0.0001

var _meshes: Meshes


func _init(meshes: Meshes) -> void:
	_meshes = meshes


# Empty for a shape that no ray can hit. "mesh.id" is 0 if the mesh could not be uploaded now.
func describe(shape: Shape3D, at: Transform3D) -> Dictionary:
	if is_zero_approx(at.basis.determinant() * 1e9):
		return {}
	if shape is BoxShape3D:
		return _box((shape as BoxShape3D).size, at)
	if shape is ConvexPolygonShape3D:
		return _hull((shape as ConvexPolygonShape3D).points, at)
	if shape is ConcavePolygonShape3D:
		var concave := shape as ConcavePolygonShape3D
		return {} if concave.get_faces().is_empty() else place(_meshes.of_concave(concave), at)
	if shape is HeightMapShape3D:
		return _heightmap(shape as HeightMapShape3D, at)
	if shape is WorldBoundaryShape3D:
		return _boundary(at * (shape as WorldBoundaryShape3D).plane.normalized())
	if shape is SphereShape3D or shape is CapsuleShape3D or shape is CylinderShape3D:
		return _round(shape, at)
	return {}


static func place(mesh: int, at: Transform3D) -> Dictionary:
	return {
		"mesh.id": mesh,
		"mesh.at": at.origin,
		"mesh.rotation": at.basis.get_rotation_quaternion(),
		"mesh.scale": at.basis.get_scale(),
	}


func _box(size: Vector3, at: Transform3D) -> Dictionary:
	return {
		"box.center": at.origin,
		"box.rotation": at.basis.get_rotation_quaternion(),
		"box.size": (size * at.basis.get_scale().abs()).maxf(LEAST_SIZE_M),
	}


func _hull(points: PackedVector3Array, at: Transform3D) -> Dictionary:
	if points.size() < 3:
		return {}
	return {
		"hull.points": points,
		"hull.at": at.origin,
		"hull.rotation": at.basis.get_rotation_quaternion(),
		"hull.scale": at.basis.get_scale(),
	}


# Godot puts the middle of a heightmap at its origin, and Percept the first corner.
func _heightmap(shape: HeightMapShape3D, at: Transform3D) -> Dictionary:
	if shape.map_width < 2 or shape.map_depth < 2:
		return {}
	var corner := Vector3(1 - shape.map_width, 0, 1 - shape.map_depth) / 2.0
	return place(_meshes.of_heightmap(shape), at.translated_local(corner))


func _boundary(plane: Plane) -> Dictionary:
	var top := Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), plane.get_center())
	return _box(BOUNDARY_SIZE, top.translated_local(Vector3.DOWN * BOUNDARY_SIZE.y / 2.0))


func _round(shape: Shape3D, at: Transform3D) -> Dictionary:
	var scale := at.basis.get_scale().abs()
	var stretches := shape is CylinderShape3D or is_equal_approx(scale.x, scale.y)
	if not (stretches and is_equal_approx(scale.x, scale.z)):
		return _hull(_round_points(shape), at)
	var radius: float = shape.get(&"radius")
	radius = maxf(radius * scale.x, LEAST_SIZE_M)
	if shape is SphereShape3D:
		return {"sphere.center": at.origin, "sphere.radius_m": radius}
	var height: float = shape.get(&"height")
	var kind := "capsule." if shape is CapsuleShape3D else "cylinder."
	var least_height := 2.0 * radius if shape is CapsuleShape3D else LEAST_SIZE_M
	return {
		kind + "center": at.origin,
		kind + "rotation": at.basis.get_rotation_quaternion(),
		kind + "radius_m": radius,
		kind + "height_m": maxf(height * scale.y, least_height),
	}


# A round shape that is scaled unevenly is no longer round, so it becomes the hull of these.
static func _round_points(shape: Shape3D) -> PackedVector3Array:
	const SIDES: int = 32
	var radius: float = shape.get(&"radius")
	var height: float = 2.0 * radius if shape is SphereShape3D else shape.get(&"height")
	var cap := 0.0 if shape is CylinderShape3D else radius
	var points := PackedVector3Array()
	for ring: int in 8 if cap > 0.0 else 1:
		var latitude := ring * PI / 15.0
		var y := height / 2.0 - cap + cap * sin(latitude)
		for side: int in SIDES:
			var around := Vector2.from_angle(side * TAU / SIDES) * radius * cos(latitude)
			points.append(Vector3(around.x, y, around.y))
			points.append(Vector3(around.x, -y, around.y))
	return points
