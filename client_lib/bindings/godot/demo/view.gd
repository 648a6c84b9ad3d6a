extends Camera3D
## This peer's camera and captions. The meter is the one that PerceptWorld shows by itself.

const OFFSET := Vector3(0.0, 27.0, 13.0)

@onready var _museum: Museum = get_parent()


func _process(delta: float) -> void:
	var thief := _museum.find_thief(multiplayer.get_unique_id())
	if not thief:
		return
	var focus := thief.position.clamp(Vector3(12.0, 0.0, 7.2), Vector3(22.0, 0.0, 18.0))
	position = position.lerp(focus + OFFSET, minf(1.0, 4.0 * delta))
	var usable := Usable.find_near(thief)
	(%Prompt as Label).text = "[E]  " + usable.prompt if usable else ""
	(%Goal as Label).text = _goal()
	var advice := "\nIn uniform: walk, and keep your distance" if thief.is_disguised else ""
	(%Kit as Label).text = "Bottles: %d%s" % [thief.bottles, advice]


func _goal() -> String:
	if _museum.is_won:
		return "You got away with it!"
	return "Get the diamond to the van" if _museum.carrier else "Steal the diamond from the vault"
