extends RefCounted
# The summaries that reach one player's target on this peer. Its PerceptClient nodes share it.

signal changed(observer: int)

var target: int
var replica: PerceptReplica # Null until the server has answered.
var is_relayed := true
var needs_grant := true
var observers: Dictionary[int, bool] = {} # Those whose summaries are not empty.


func _init(target_id: int) -> void:
	target = target_id


# With no address, packets come through Godot's multiplayer.
func accept_grant(address: String, token: String) -> void:
	clear()
	needs_grant = false
	is_relayed = address.is_empty()
	replica = PerceptReplica.new()
	if not is_relayed and replica.log_in(address, token) == Percept.Status.INVALID:
		push_error("Percept: the world's client_address is wrong: " + replica.get_error())


func clear() -> void:
	replica = null
	needs_grant = true
	var cleared := observers
	observers = {}
	for observer: int in cleared:
		changed.emit(observer)


# Gives the bytes to carry to the server, if there are any.
func service() -> PackedByteArray:
	if not replica:
		return PackedByteArray()
	if not is_relayed and replica.poll() == Percept.Status.DENIED:
		needs_grant = true
	var outgoing := replica.take_outgoing() if is_relayed else PackedByteArray()
	for observer: int in replica.take_changes():
		if replica.get_beliefs(observer).is_empty():
			observers.erase(observer)
		else:
			observers[observer] = true
		changed.emit(observer)
	return outgoing
