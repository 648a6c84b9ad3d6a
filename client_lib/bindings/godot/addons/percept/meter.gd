@tool
@icon("icons/meter.svg")
class_name PerceptMeter
extends Control
## A detection meter: a bar, a light gem, and an arc towards each observer that notices the player.
##
## Give it the Full Rect layout. The arcs circle the player, or the middle of the screen in a
## first-person view.

const _GROUP := &"percept_meters"
const _BAR_SIZE := Vector2(260.0, 10.0)
const _BAR_MARGIN := 56.0
const _GEM_RADIUS := 13.0
const _ARC_HALF_ANGLE := 0.42
const _GEM_DARK := Color(0.03, 0.04, 0.1)
const _GEM_LIT := Color(1.0, 0.93, 0.6)
const _BACKING := Color(0.02, 0.03, 0.05, 0.7)

## Where its readings come from. With none, it shows the first target that this peer plays.
@export var client: PerceptClient
## The radius of the circle of arcs, in pixels; 0 hides them.
@export_range(0.0, 400.0, 1.0, "suffix:px") var indicator_radius: float = 90.0
@export var unaware_color := Color(0.92, 0.95, 1.0)
@export var suspected_color := Color(1.0, 0.78, 0.2)
@export var detected_color := Color(1.0, 0.25, 0.2)

var _own_client := PerceptClient.new()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	add_child(_own_client, false, INTERNAL_MODE_BACK)
	add_to_group(_GROUP)


func _process(_delta: float) -> void:
	_own_client.set_physics_process(client == null)
	queue_redraw()


func _draw() -> void:
	if Engine.is_editor_hint():
		_draw_bar(0.6, suspected_color)
		_draw_gem(0.8)
		_draw_indicator(size / 2.0, 0.7, 0.6, suspected_color)
		return
	var player := get_client().get_player()
	if not player:
		return
	var camera := get_viewport().get_camera_3d()
	var fullest: PerceptClient.Reading = null
	for reading: PerceptClient.Reading in get_client().get_readings():
		if not fullest or reading.meter > fullest.meter:
			fullest = reading
		if camera and reading.observer and indicator_radius > 0.0:
			var source := reading.observer.global_position
			var bearing := get_bearing(camera, player.global_position, source)
			var center := _circle_center(camera, player)
			_draw_indicator(center, bearing, reading.meter, _color_of(reading))
	_draw_bar(fullest.meter if fullest else 0.0, _color_of(fullest) if fullest else unaware_color)
	if get_client().get_light() >= 0.0:
		_draw_gem(get_client().get_light())


## [member client], or the one that stands in for it.
func get_client() -> PerceptClient:
	return client if client else _own_client


## The direction from one point to another as [param camera] shows it, in radians clockwise from
## straight ahead. Height is left out.
static func get_bearing(camera: Camera3D, from: Vector3, to: Vector3) -> float:
	# The camera's right is level even when it looks straight down, and its forward is not.
	var right := camera.global_basis.x.slide(Vector3.UP)
	return atan2((to - from).dot(right), (to - from).dot(Vector3.UP.cross(right)))


func _get_configuration_warnings() -> PackedStringArray:
	if size.x < _BAR_SIZE.x:
		return ["It is too small to draw in. Give it the Full Rect layout."]
	return []


func _color_of(reading: PerceptClient.Reading) -> Color:
	match reading.state:
		Percept.State.DETECTED, Percept.State.TRACKED:
			return detected_color
		Percept.State.SUSPECTED, Percept.State.LOST:
			return suspected_color
	return unaware_color


func _circle_center(camera: Camera3D, player: Node3D) -> Vector2:
	var chest := player.global_position + Vector3.UP
	if camera.global_position.distance_to(chest) < 1.5 or not camera.is_position_in_frustum(chest):
		return size / 2.0
	return get_global_transform_with_canvas().affine_inverse() * camera.unproject_position(chest)


func _draw_bar(fill: float, color: Color) -> void:
	var bar := Rect2(Vector2((size.x - _BAR_SIZE.x) / 2.0, size.y - _BAR_MARGIN), _BAR_SIZE)
	draw_rect(bar.grow(3.0), _BACKING)
	draw_rect(bar.grow(3.0), Color(color, 0.5), false, 1.0)
	draw_rect(Rect2(bar.position, bar.size * Vector2(fill, 1.0)), color)


func _draw_gem(light: float) -> void:
	var middle := Vector2(size.x / 2.0, size.y - _BAR_MARGIN - _GEM_RADIUS - 9.0)
	var corners := PackedVector2Array()
	for corner: int in 5:
		corners.append(middle + Vector2.from_angle(corner * PI / 2.0) * _GEM_RADIUS)
	draw_colored_polygon(corners.slice(0, 4), _GEM_DARK.lerp(_GEM_LIT, light))
	draw_polyline(corners, Color(unaware_color, 0.7), 1.5, true)


# An arc that fills from its middle outwards, with a point towards the observer.
func _draw_indicator(center: Vector2, bearing: float, fill: float, color: Color) -> void:
	var middle := bearing - PI / 2.0
	var alpha := minf(1.0, fill * 8.0)
	var half := _ARC_HALF_ANGLE
	var track := Color(color, 0.25 * alpha)
	draw_arc(center, indicator_radius, middle - half, middle + half, 16, track, 7.0, true)
	half *= fill
	color.a *= alpha
	draw_arc(center, indicator_radius, middle - half, middle + half, 16, color, 7.0, true)
	var outwards := Vector2.from_angle(middle)
	var foot := center + outwards * (indicator_radius + 6.0)
	var across := outwards.orthogonal() * 7.0
	draw_colored_polygon([foot - across, foot + outwards * 11.0, foot + across], color)
