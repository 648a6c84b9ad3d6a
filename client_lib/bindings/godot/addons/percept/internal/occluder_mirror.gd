@abstract
extends "mirror.gd"
# What the mirrors of bodies, CSG and GridMaps share: the mask, shapes and materials.

const Definitions := preload("definitions.gd")
const Shapes := preload("shapes.gd")

const MATERIAL_META := &"percept_material"

var collision_mask: int = 1:
	set(value):
		collision_mask = value
		refresh_all()

var _definitions: Definitions
var _shapes: Shapes


func _init(link: Link, definitions: Definitions, meshes: Meshes) -> void:
	super(link, meshes, "occluder")
	_definitions = definitions
	_shapes = Shapes.new(meshes)


func _watch_resource(record: Record, resource: Resource) -> void:
	if _is_new_to(record, resource):
		resource.changed.connect(record.on_resource_changed)


# The name of the material in the object's metadata, or in that of its nearest ancestor with one.
func _material_of(object: Object) -> String:
	while object and not object.has_meta(MATERIAL_META):
		object = (object as Node).get_parent() if object is Node else null
	if not object:
		return ""
	var material: Variant = object.get_meta(MATERIAL_META)
	if material is PerceptMaterial:
		var resource: PerceptMaterial = material
		return _definitions.name_of(resource)
	return str(material)


# The fields that are not about the shape.
func _labels(node: Node, material: String) -> Dictionary:
	return {"name": str(node.name).left(64), "material": material, "owner": 0}
