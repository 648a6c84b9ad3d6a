class_name Figure
extends Node3D
## A person's looks: it walks when it is moved, crouches, lies down and changes clothes.

const UNIFORM: Material = preload("materials/uniform.tres")

@export var own_clothes: Material

var is_crouched := false
var is_lying := false
var wears_uniform := false

var _phase := 0.0
var _swing := 0.0

@onready var _last_position := global_position


func _physics_process(delta: float) -> void:
	var moved := global_position.distance_to(_last_position)
	_last_position = global_position
	_phase += moved * PI / 0.9
	_swing = move_toward(_swing, 0.7 if moved > 0.001 and not is_lying else 0.0, 5.0 * delta)
	($LeftLeg as Node3D).rotation.x = sin(_phase) * _swing
	($RightLeg as Node3D).rotation.x = -sin(_phase) * _swing
	($Chest/LeftArm as Node3D).rotation.x = -sin(_phase) * _swing
	($Chest/RightArm as Node3D).rotation.x = sin(_phase) * _swing
	var chest: Node3D = $Chest
	chest.rotation.x = move_toward(chest.rotation.x, -0.9 if is_crouched else 0.0, 6.0 * delta)
	scale.y = move_toward(scale.y, 0.78 if is_crouched else 1.0, 2.0 * delta)
	rotation.x = move_toward(rotation.x, -PI / 2.0 if is_lying else 0.0, 4.0 * delta)
	position = Vector3(0.0, -0.12, -0.55) * rotation.x
	($Chest/Cap as Node3D).visible = wears_uniform
	for part: MeshInstance3D in [$Chest/Torso, $Chest/LeftArm/Sleeve, $Chest/RightArm/Sleeve]:
		part.material_override = UNIFORM if wears_uniform else own_clothes
