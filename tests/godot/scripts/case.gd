extends Node3D
## The base of the tests that run inside Godot. Each test gets a new one, as an empty scene.

const IN_VIEW := Vector3(0, 0, -5)
const OUT_OF_RANGE := Vector3(0, 0, -500)

var failures := PackedStringArray()
var checks := 0
## Parts of the errors and warnings that the test must cause. Any other fails it.
var expected_logs := PackedStringArray()

var world: PerceptWorld
var guard: PerceptObserver3D
var thief: PerceptTarget3D


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func check_equal(found: Variant, wanted: Variant, what: String) -> void:
	check(found == wanted, "%s: %s, not %s" % [what, found, wanted])


func frames(count: int) -> void:
	for i in count + 1:
		await get_tree().physics_frame


func seconds(duration: float) -> void:
	await frames(roundi(duration * Engine.physics_ticks_per_second))


## Waits for up to `limit` seconds of game time.
func until(condition: Callable, what: String, limit := 20.0) -> void:
	for i in roundi(limit * Engine.physics_ticks_per_second):
		if condition.call():
			break
		await get_tree().physics_frame
	check(condition.call(), "never happened: " + what)


func add(node: Node, properties := {}, parent: Node = self) -> Variant:
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node


func add_world() -> void:
	world = add(PerceptWorld.new(), {name = "World"})


## A world, a guard at the origin, and a thief.
func add_cast(thief_at := IN_VIEW) -> void:
	add_world()
	guard = add(PerceptObserver3D.new(), {name = "Guard"})
	thief = add(PerceptTarget3D.new(), {name = "Thief", position = thief_at})


func add_body(shape: Shape3D, properties := {}, body: CollisionObject3D = null) -> Variant:
	body = body if body else StaticBody3D.new()
	add(CollisionShape3D.new(), {name = "Shape", shape = shape}, body)
	return add(body, properties)


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## A wall between the guard and IN_VIEW.
func add_wall() -> StaticBody3D:
	return add_body(box(Vector3(8, 6, 0.2)), {name = "Wall", position = Vector3(0, 1, -3)})


## The share of sight that passes from the guard's eye to the thief's.
func passing() -> float:
	var line := {from = Vector3(0, 1.6, 0), to = IN_VIEW + Vector3(0, 1.6, 0)}
	return world.ask("lines_of_sight", line).numbers[0]


func is_detected() -> bool:
	return guard.get_state(thief) in [Percept.State.DETECTED, Percept.State.TRACKED]


## The arguments of each emission from now on.
func record(emitted: Signal) -> Array:
	var calls := []
	emitted.connect(func(...arguments: Array) -> void: calls.append(arguments))
	return calls
