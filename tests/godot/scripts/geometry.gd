extends "case.gd"
## Colliders as they appear, change and go.


func _check_passing(wanted: float, what: String, wait := 1) -> void:
	await frames(wait)
	check(is_equal_approx(passing(), wanted), "%s: %s passes, not %s" % [what, passing(), wanted])


func _glass(sight: float) -> PerceptMaterial:
	var material := PerceptMaterial.new()
	material.sight = sight
	return material


func test_a_wall_is_followed_through_each_kind_of_change() -> void:
	add_cast()
	await _check_passing(1, "no wall")
	var wall := add_wall()
	var holder: CollisionShape3D = wall.get_node("Shape")
	var shape := holder.shape
	await _check_passing(0, "added")
	for change: Array in [
		[wall, "position", Vector3(20, 0, 0)],
		[wall, "collision_layer", 2],
		[world, "collision_mask", 2],
		[holder, "disabled", true],
		[holder, "position", Vector3(0, 9, 0)],
		[holder, "shape", SphereShape3D.new()],
		[holder, "shape", null],
		[shape, "size", Vector3.ZERO],
	]:
		var object: Object = change[0]
		var before: Variant = object.get(change[1])
		object.set(change[1], change[2])
		await _check_passing(1, "changed " + change[1])
		object.set(change[1], before)
		await _check_passing(0, "put back " + change[1])
	wall.remove_child(holder)
	await _check_passing(1, "shape removed")
	wall.add_child(holder)
	await _check_passing(0, "shape added")
	wall.queue_free()
	await _check_passing(1, "freed")


func test_a_door_among_many_walls_is_followed_within_a_quarter_of_a_second() -> void:
	add_cast()
	for i in 500:
		add_body(box(Vector3.ONE), {position = Vector3(10 + i * 2, 0, 0)})
	var door := add_wall()
	await _check_passing(0, "shut")
	door.position.x = 20
	await _check_passing(1, "opened", 15)
	door.position.x = 0
	await _check_passing(0, "shut again, at once")
	door.free()
	var gate: Node3D = add_body(box(Vector3.ONE * 4), {position = IN_VIEW}, CharacterBody3D.new())
	await _check_passing(0, "a body that is not static")
	gate.position.x = 20
	await _check_passing(1, "moved, at once")


func test_an_edited_mesh_is_uploaded_again() -> void:
	add_cast()
	var faces := BoxMesh.new().get_faces()
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	add_body(shape, {position = Vector3(0, 1.6, -3)})
	await _check_passing(0, "as it was")
	shape.set_faces(Transform3D(Basis.IDENTITY, Vector3.UP * 5) * faces)
	await _check_passing(1, "raised")
	shape.set_faces(faces)
	await _check_passing(0, "after its first mesh was released", 3)


func test_a_hole_is_cut_in_csg_and_glazed() -> void:
	add_cast()
	var at := Vector3(0, 1.6, -3)
	var wall: CSGBox3D = add(CSGBox3D.new(), {position = at, use_collision = true})
	await _check_passing(0, "whole", 2)
	var hole := {size = Vector3(0.5, 0.5, 2), operation = CSGShape3D.OPERATION_SUBTRACTION}
	add(CSGBox3D.new(), hole, wall)
	await _check_passing(1, "with a hole", 2)
	var looks := StandardMaterial3D.new()
	looks.set_meta(&"percept_material", _glass(0.5))
	add(CSGBox3D.new(), {size = Vector3(0.6, 0.6, 0.05), material = looks}, wall)
	await _check_passing(0.5, "with a pane", 2)
	wall.position.x = 0.4
	await _check_passing(0, "through the frame")


func test_materials_come_from_ancestors_and_can_be_edited() -> void:
	add_cast()
	var glass := _glass(0.75)
	set_meta(&"percept_material", glass)
	var wall := add_wall()
	await _check_passing(0.75, "inherited")
	glass.sight = 0.25
	await _check_passing(0.25, "edited")
	wall.set_meta(&"percept_material", "ignore")
	world.refresh(wall)
	await _check_passing(1, "by name")


func test_an_area_counts_only_with_a_material() -> void:
	add_cast()
	add_body(box(Vector3(4, 4, 2)), {position = Vector3(0, 1, -3)}, Area3D.new())
	await _check_passing(1, "a trigger")
	var smoke := PerceptMaterial.new()
	smoke.sight_per_m = 0.5
	var cloud := Area3D.new()
	cloud.set_meta(&"percept_material", smoke)
	add_body(box(Vector3(4, 4, 2)), {position = Vector3(0, 1, -3)}, cloud)
	await _check_passing(0.25, "two metres of smoke")


func test_nobody_is_hidden_or_blinded_by_its_own_collider() -> void:
	add_cast()
	var turret: Node3D = add_body(box(Vector3.ONE * 4))
	var character := CharacterBody3D.new()
	add_body(box(Vector3.ONE * 4), {position = IN_VIEW}, character)
	guard.reparent(turret)
	thief.reparent(character)
	await until(is_detected, "detection")
	check_equal(passing(), 0.0, "the turret blocks other rays")
	turret.collision_layer = 0
	await _check_passing(1, "a character blocks none")


func test_sound_goes_round_a_wall_over_the_navigation_mesh() -> void:
	add_cast(OUT_OF_RANGE)
	add_wall()
	var pulses := record(guard.sense_pulsed)
	var mesh := NavigationMesh.new()
	# A floor in the shape of a U, round the wall's right end.
	for corner: Vector2 in [
		Vector2(-1, 1), Vector2(7, 1), Vector2(4.5, -2.5), Vector2(-1, -2.5),
		Vector2(7, -7), Vector2(4.5, -3.5), Vector2(-1, -7), Vector2(-1, -3.5),
	]:
		mesh.vertices += PackedVector3Array([Vector3(corner.x, 0.25, corner.y)])
	for polygon: PackedInt32Array in [[0, 1, 2, 3], [1, 4, 5, 2], [4, 6, 7, 5]]:
		mesh.add_polygon(polygon)
	var region: NavigationRegion3D = add(NavigationRegion3D.new(), {navigation_mesh = mesh})
	for enabled: bool in [true, false]:
		region.enabled = enabled
		await frames(2)
		world.make_sound(IN_VIEW + Vector3.UP, 80)
		await frames(2)
		check_equal(pulses[-1][2].x > 4, enabled, "heard from the corner")
