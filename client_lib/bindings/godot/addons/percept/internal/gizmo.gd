@tool
extends MeshInstance3D
# The lines that show an entity's body and an observer's cone.

const BODY_COLOR := Color(0.35, 0.85, 1.0)
const CONE_COLOR := Color(1.0, 0.75, 0.2)
const PERIPHERY_COLOR := Color(1.0, 0.75, 0.2, 0.35)
const ARC_STEPS: int = 32
const STANCE_HEIGHTS: Dictionary[String, float] = {"crouched": 1.0, "prone": 0.3}

var cone: MeshInstance3D
var _head: Node3D


func _init() -> void:
	_prepare(self)


func _process(_delta: float) -> void:
	if cone and is_instance_valid(_head) and _head.is_inside_tree():
		cone.global_basis = _head.global_basis.orthonormalized()


# A ring at the feet, an arrow for the facing, and a line up to the head.
func draw_body(stance: String) -> void:
	var lines := _begin(self)
	lines.surface_set_color(BODY_COLOR)
	_add_arc(lines, Vector3.FORWARD * 0.4, Vector3.UP, PI)
	var height: float = STANCE_HEIGHTS.get(stance, 1.6)
	_add_line(lines, Vector3.ZERO, Vector3.UP * height)
	for side: float in [-0.2, 0.2]:
		_add_line(lines, Vector3(side, 0.0, -0.35), Vector3.FORWARD * 0.7)
	lines.surface_end()


func draw_cone(profile: PerceptProfile, eye_height: float, head: Node3D) -> void:
	if not cone:
		cone = MeshInstance3D.new()
		_prepare(cone)
		add_child(cone)
	_head = head
	cone.transform = Transform3D(Basis.IDENTITY, Vector3.UP * eye_height)
	cone.visible = profile.sight_enabled
	var reach := profile.sight_range_m
	var half_angle := _half_angle(profile.sight_half_angle_deg)
	var lines := _begin(cone)
	lines.surface_set_color(CONE_COLOR)
	_add_sector(lines, reach, Vector3.UP, half_angle)
	var vertical := minf(half_angle, _half_angle(profile.sight_vertical_half_angle_deg))
	_add_sector(lines, reach, Vector3.RIGHT, vertical)
	lines.surface_set_color(PERIPHERY_COLOR)
	if vertical == half_angle:
		_add_arc(lines, Vector3.FORWARD.rotated(Vector3.UP, half_angle) * reach, Vector3.BACK, PI)
	if profile.sight_peripheral_half_angle_deg > 0.0:
		if profile.sight_peripheral_range_m != null:
			reach = profile.sight_peripheral_range_m
		_add_sector(lines, reach, Vector3.UP, deg_to_rad(profile.sight_peripheral_half_angle_deg))
	lines.surface_end()


# In the settings, 0 means all round.
static func _half_angle(degrees: float) -> float:
	return deg_to_rad(degrees) if degrees > 0.0 else PI


static func _prepare(instance: MeshInstance3D) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	instance.material_override = material
	instance.cast_shadow = SHADOW_CASTING_SETTING_OFF


static func _begin(instance: MeshInstance3D) -> ImmediateMesh:
	var lines := ImmediateMesh.new()
	instance.mesh = lines
	lines.surface_begin(Mesh.PRIMITIVE_LINES)
	return lines


static func _add_line(lines: ImmediateMesh, from: Vector3, to: Vector3) -> void:
	lines.surface_add_vertex(from)
	lines.surface_add_vertex(to)


static func _add_arc(lines: ImmediateMesh, middle: Vector3, axis: Vector3, half: float) -> void:
	var step := 2.0 * half / ARC_STEPS
	for i: int in ARC_STEPS:
		var angle := i * step - half
		_add_line(lines, middle.rotated(axis, angle), middle.rotated(axis, angle + step))


static func _add_sector(lines: ImmediateMesh, reach: float, axis: Vector3, half: float) -> void:
	_add_arc(lines, Vector3.FORWARD * reach, axis, half)
	if half < PI:
		for angle: float in [-half, half]:
			_add_line(lines, Vector3.ZERO, Vector3.FORWARD.rotated(axis, angle) * reach)
