@tool
@icon("icons/target.svg")
class_name PerceptTarget3D
extends PerceptEntity3D
## Something for observers to sense: a player, a body, a thing out of place.

## Equal teams are allies and others enemies; 0 is neutral. Observers are in team 1 by default.
@export_range(0, 16, 1, "or_greater") var team: int = 2:
	set(value):
		team = value
		_edit()

@export_group("Player")
## Whether someone plays it, and so may be told what is believed about it.
@export var player: bool = true
## The multiplayer peer that plays it; 0 is this node's multiplayer authority. Set it on the server
## and on that peer if the server is the authority of your players.
@export var peer: int = 0
## Whose detection its player may learn of. [code]all[/code] is a wallhack.
@export_enum("self", "team", "all") var disclosure: String = "self"


## The multiplayer peer that plays it; 0 if nobody does.
func get_player_peer() -> int:
	if not player:
		return 0
	return peer if peer != 0 else get_multiplayer_authority()


func _describe() -> Dictionary:
	return super().merged({"team": team})
