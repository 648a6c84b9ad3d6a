extends "case.gd"
## Random rays through every kind of collider, against Godot's own physics.

const RAYS := 10_000
const REACH := 30.0

var _random := RandomNumberGenerator.new()
var _movable: Array[Node3D] = []


func test_rays_agree_with_godot_before_and_after_everything_moves() -> void:
	_random.seed = 13
	add_world()
	_add_bodies()
	_add_csg()
	var grid := _add_grid()
	await frames(3)
	_compare("as built")

	for node in _movable:
		if _random.randf() < 0.15:
			node.queue_free()
		else:
			node.transform = _random_place(node.scale)
	for cell in grid.get_used_cells():
		if _random.randf() < 0.5:
			grid.set_cell_item(cell, _random.randi_range(-1, 2), _random.randi_range(0, 23))
	await frames(20)
	_compare("after moving")


func _compare(when: String) -> void:
	var from := PackedVector3Array()
	var to := PackedVector3Array()
	for i in RAYS:
		from.append(_random_point())
		to.append(from[i].move_toward(_random_point(), _random.randf_range(2, 30)))
	var shares: Array = world.ask("lines_of_sight", {from = from, to = to}).numbers
	var agreed := 0
	var hits := {}
	for i in RAYS:
		# Godot's rays pass through the back of a face, and ours do not.
		var hit := _cast(from[i], to[i]).merged(_cast(to[i], from[i]))
		agreed += int(hit.is_empty() == (shares[i] == 1))
		var kind: String = hit.collider.get_meta(&"kind") if hit else "clear"
		hits[kind] = hits.get(kind, 0) + 1
	print("     %s: %d of %d agree; %s" % [when, agreed, RAYS, hits])
	check(agreed >= RAYS * 0.999, "%s, only %d agree" % [when, agreed])
	check_equal(hits.size(), 15, "kinds that were hit, and clear")
	# So that the test fails if any one kind is not mirrored.
	check(hits.values().min() > RAYS * 0.003, "a kind is hardly hit")


func _cast(from: Vector3, to: Vector3) -> Dictionary:
	var ray := PhysicsRayQueryParameters3D.create(from, to, 1)
	ray.hit_from_inside = true
	return get_world_3d().direct_space_state.intersect_ray(ray)


func _random_point() -> Vector3:
	return Vector3(_spread(REACH), _spread(REACH / 3), _spread(REACH))


func _spread(reach: float) -> float:
	return _random.randf_range(-reach, reach)


func _random_place(stretch: Vector3) -> Transform3D:
	var turn := Basis.from_euler(Vector3(_spread(PI), _spread(PI), _spread(PI)))
	return Transform3D(turn * Basis.from_scale(stretch), _random_point())


func _keep(node: Node3D, kind: String, stretch := Vector3.ONE) -> void:
	node.set_meta(&"kind", kind)
	node.transform = _random_place(stretch * _random.randf_range(0.7, 1.4))
	_movable.append(node)


func _shape(type: StringName, properties: Dictionary) -> Shape3D:
	var shape: Shape3D = ClassDB.instantiate(type)
	for key: String in properties:
		shape.set(key, properties[key])
	return shape


func _random_hull() -> Shape3D:
	var points := PackedVector3Array()
	for i in 20:
		points.append(Vector3(_spread(2.5), _spread(2), _spread(2)))
	return _shape(&"ConvexPolygonShape3D", {points = points})


func _add_bodies() -> void:
	var torus := TorusMesh.new()
	torus.outer_radius = 3
	torus.rings = 12
	torus.ring_segments = 6
	var ring := torus.create_trimesh_shape()
	var outline := PackedVector2Array([Vector2(0, 0), Vector2(5, 0), Vector2(1, 1), Vector2(0, 5)])
	for i in 8:
		var capsule := _shape(&"CapsuleShape3D", {height = 6, radius = 1.3})
		var cylinder := _shape(&"CylinderShape3D", {height = 4, radius = 1.7})
		var sphere := _shape(&"SphereShape3D", {radius = 2})
		_keep(add_body(box(Vector3(4, 3, 2))), "box", Vector3(1, 1.5, 0.5))
		_keep(add_body(sphere), "sphere")
		_keep(add_body(capsule), "capsule")
		_keep(add_body(cylinder), "cylinder")
		_keep(add_body([sphere, capsule, cylinder][i % 3]), "stretched", Vector3(1.4, 1, 0.6))
		_keep(add_body(_random_hull()), "hull")
		_keep(add_body(ring), "concave", Vector3(1, 2, 1))
		_keep(add_body(box(Vector3.ONE * 3), {freeze = true}, RigidBody3D.new()), "rigid")
		_keep(add_body(box(Vector3.ONE * 5), {collision_layer = 2}), "on another layer")
		var compound: StaticBody3D = add_body(sphere)
		add(CollisionShape3D.new(), {shape = capsule, position = Vector3(3, 0, 0)}, compound)
		add(CollisionShape3D.new(), {shape = box(Vector3.ONE * 9), disabled = true}, compound)
		add(CollisionShape3D.new(), {shape = SeparationRayShape3D.new()}, compound)
		_keep(compound, "compound")
		var extruded: StaticBody3D = add(StaticBody3D.new())
		add(CollisionPolygon3D.new(), {polygon = outline, depth = 3}, extruded)
		_keep(extruded, "polygon")
	_add_ground()


func _add_ground() -> void:
	var heights := PackedFloat32Array()
	for i in 12 * 9:
		heights.append(_spread(1.5))
	var map := _shape(&"HeightMapShape3D", {map_width = 12, map_depth = 9, map_data = heights})
	var terrain: Node3D = add_body(map, {position = Vector3(8, -5, 3), scale = Vector3.ONE * 3})
	terrain.rotate_y(0.4)
	terrain.set_meta(&"kind", "heightmap")
	var plane := _shape(&"WorldBoundaryShape3D", {plane = Plane(Vector3(0.03, 1, 0).normalized())})
	add_body(plane, {position = Vector3(0, -9.3, 0)}).set_meta(&"kind", "boundary")


func _add_csg() -> void:
	for i in 8:
		var wall: CSGBox3D = add(CSGBox3D.new(), {size = Vector3(6, 5, 1), use_collision = true})
		var hole := {radius = 1.8, operation = CSGShape3D.OPERATION_SUBTRACTION}
		add(CSGSphere3D.new(), hole, wall)
		_keep(wall, "csg")
		_keep(add(CSGBox3D.new(), {size = Vector3.ONE * 5}), "csg with no collision")


func _add_grid() -> GridMap:
	var library := MeshLibrary.new()
	var raised := Transform3D(Basis(Vector3.UP, 0.3), Vector3(0.2, 0.5, 0))
	var ball := _shape(&"SphereShape3D", {radius = 0.7})
	var lists := [
		[box(Vector3(2, 2, 0.5)), Transform3D.IDENTITY],
		[box(Vector3(2, 0.3, 2)), raised, ball, raised.inverse()],
		[PrismMesh.new().create_trimesh_shape(), raised],
	]
	for item in lists.size():
		library.create_item(item)
		library.set_item_shapes(item, lists[item])
	var grid: GridMap = add(GridMap.new(), {mesh_library = library, cell_scale = 1.2})
	grid.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(1, 2, 3))
	grid.set_meta(&"kind", "grid")
	for i in 150:
		var cell := Vector3i(_random_point() / 2.5)
		grid.set_cell_item(cell, _random.randi_range(0, 2), _random.randi_range(0, 23))
	return grid
