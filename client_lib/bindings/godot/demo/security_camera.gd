extends Node3D
## Pans from side to side, and stops on a thief. Its squad hears of it by itself.

const SWEEP := 0.6
const PERIOD_S := 10.0

@export var is_alarmed := false

var _time_s := 0.0

@onready var _head: Node3D = $Head


func _process(_delta: float) -> void:
	($Head/Beam as Light3D).light_color = Color.RED if is_alarmed else Color(0.4, 0.8, 1.0)


func _physics_process(delta: float) -> void:
	if is_multiplayer_authority() and not is_alarmed:
		_time_s += delta
		_head.rotation.y = sin(_time_s * TAU / PERIOD_S) * SWEEP


func _on_awareness_changed(awareness: Percept.Awareness) -> void:
	is_alarmed = awareness >= Percept.Awareness.SUSPICIOUS
