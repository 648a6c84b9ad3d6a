class_name Museum
extends Node3D
## The rules of the heist: take the diamond to the van. A thief who is caught starts again.

signal heist_ended

const THIEF: PackedScene = preload("thief.tscn")
const BOTTLE: PackedScene = preload("bottle.tscn")
const VAN_REACH := 3.0

## The peer whose thief has the diamond, or 0.
@export var carrier: int = 0
@export var is_won := false
@export var gallery_is_lit := true

@onready var world: PerceptWorld = $PerceptWorld
@onready var _diamond: Node3D = $Diamond
@onready var _diamond_home := _diamond.position
@onready var _start: Vector3 = ($Start as Node3D).position


func _process(delta: float) -> void:
	var thief := find_thief(carrier)
	_diamond.position = thief.position + Vector3.UP * 2.3 if thief else _diamond_home
	_diamond.rotate_y(delta)
	($Diamond/Usable as Usable).prompt = "" if thief else "Take the diamond"
	($GalleryLamps as Node3D).visible = gallery_is_lit


func _physics_process(_delta: float) -> void:
	var thief := find_thief(carrier)
	if is_multiplayer_authority() and thief and not is_won:
		if thief.position.distance_to(_start) < VAN_REACH:
			is_won = true
			get_tree().create_timer(6.0).timeout.connect(_end_heist)


func find_thief(peer: int) -> Thief:
	return $Thieves.get_node_or_null(str(peer))


func add_thief(peer: int) -> void:
	var thief: Thief = THIEF.instantiate()
	thief.name = str(peer)
	thief.position = _start + Vector3.RIGHT * $Thieves.get_child_count() * 0.9
	thief.threw_bottle.connect(_on_bottle_thrown)
	thief.caught.connect(_respawn.bind(peer), CONNECT_DEFERRED | CONNECT_ONE_SHOT)
	$Thieves.add_child(thief)


func remove_thief(peer: int) -> void:
	if carrier == peer:
		carrier = 0
	if find_thief(peer):
		find_thief(peer).free()


# The new thief is a new entity, so the guards start from nothing.
func _respawn(peer: int) -> void:
	if not is_won and find_thief(peer):
		remove_thief(peer)
		add_thief(peer)


func _end_heist() -> void:
	heist_ended.emit()


func _on_bottle_thrown(from: Vector3, velocity: Vector3) -> void:
	var bottle: Bottle = BOTTLE.instantiate()
	bottle.position = from
	bottle.velocity = velocity
	bottle.broke.connect(world.make_sound.bind(Bottle.LOUDNESS_DB, PackedStringArray(["glass"])))
	$Bottles.add_child(bottle, true)


func _on_diamond_used(thief: Thief) -> void:
	carrier = thief.peer


func _on_switch_used(_thief: Thief) -> void:
	gallery_is_lit = not gallery_is_lit
