extends "mirror.gd"
# Mirrors omni, spot and directional lights.

const INTENSITY_META := &"percept_intensity"

# Under full ambient light, no other light can matter.
var enabled := false:
	set(value):
		if value != enabled:
			enabled = value
			refresh_all()


func _init(link: Link, meshes: Meshes) -> void:
	super(link, meshes, "light")


func _takes(node: Node) -> bool:
	return node is Light3D


func _update(record: Record) -> void:
	var light := record.node as Light3D
	if enabled and _is_new_to(record, light):
		_watch(record, [light.get_global_transform, light.is_visible_in_tree, light.get_color])
		for param: int in [Light3D.PARAM_ENERGY, Light3D.PARAM_RANGE, Light3D.PARAM_SPOT_ANGLE]:
			_watch(record, [light.get_param.bind(param)])
	_put_item(record, record.id, _describe(record) if enabled and _shines(light) else {})


func _describe(record: Record) -> Dictionary:
	var light := record.node as Light3D
	if record.cache.is_empty():
		record.cache.owner = _carrier_of(light)
	var brightness := light.light_energy * light.light_color.get_luminance()
	var fields: Dictionary = {
		"name": str(light.name).left(64),
		"intensity": light.get_meta(INTENSITY_META, brightness),
		"enabled": light.is_visible_in_tree(),
		"owner": record.cache.owner,
	}
	if light is not DirectionalLight3D:
		fields.at = light.global_position
		fields.range_m = light.get_param(Light3D.PARAM_RANGE)
	if light is not OmniLight3D:
		fields.facing = -light.global_basis.z
	if light is SpotLight3D:
		fields.half_angle_deg = light.get_param(Light3D.PARAM_SPOT_ANGLE)
	return fields


static func _shines(light: Light3D) -> bool:
	var sun := light as DirectionalLight3D
	if sun and sun.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY:
		return false
	return not (light.light_negative or light.editor_only or light.get_meta(INTENSITY_META, 1) == 0)


# The id of the entity on the nearest physics body above the light, or 0.
static func _carrier_of(light: Node) -> int:
	var node := light.get_parent()
	while node and node is not PhysicsBody3D:
		node = node.get_parent()
	var entity := _entity_under(node) if node else null
	return entity.id if entity else 0
