extends SceneTree
## One process of a match with two players: "server ORDERS DAEMON CLIENT_ADDRESS" or
## "PLAYER ORDERS PORT". Each follows the lines of the file ORDERS, and prints what it knows as a
## line of JSON whenever that changes.

const HIDDEN := Vector3(8, 0, -8)
const PLACES := {hide = HIDDEN, north = Vector3(0, 0, -5), south = Vector3(100, 0, -5)}

var _words := OS.get_cmdline_user_args()
var _level: Node3D
var _world: PerceptWorld
var _client := PerceptClient.new()
var _peers := {}
var _orders_done := 0
var _report := {}
var _states := []
var _restores := 0


func _initialize() -> void:
	Engine.max_fps = 60
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	if _is_server():
		peer.create_server(0)
	else:
		peer.create_client("127.0.0.1", _words[2].to_int())
	get_multiplayer().multiplayer_peer = peer
	root.add_child(_client)
	_load_level()


func _process(_delta: float) -> bool:
	var orders := FileAccess.get_file_as_string(_words[1]).split("\n")
	while _orders_done < orders.size() - 1:
		_follow(orders[_orders_done].split(" "))
		_orders_done += 1
	var report := _server_report() if _is_server() else _player_report()
	report.orders = _orders_done
	if report != _report:
		_report = report.duplicate(true)
		print(JSON.stringify(report))
	return false


func _is_server() -> bool:
	return _words[0] == "server"


func _add(node: Node, properties: Dictionary) -> Variant:
	for key: String in properties:
		node.set(key, properties[key])
	_level.add_child(node)
	return node


func _load_level() -> void:
	if _level:
		_level.free()
	_level = Node3D.new()
	_level.name = "Level"
	_world = _add(PerceptWorld.new(), {name = "World"})
	if _is_server():
		_world.address = _words[2].trim_prefix("-")
		_world.client_address = _words[3].trim_prefix("-")
		_world.options.checkpoint_interval_s = 0.25
		_world.event_received.connect(_on_event)
	# A mesh, which recovery has to upload again.
	var wall := {position = HIDDEN * 0.8, size = Vector3(4, 8, 1), use_collision = true}
	_add(CSGBox3D.new(), wall.merged({name = "Wall"}))
	_add(PerceptObserver3D.new(), {name = "North"})
	_add(PerceptObserver3D.new(), {name = "South", position = Vector3(100, 0, 0)})
	for player: String in ["Ann", "Bob"]:
		_spawn(player)
	root.add_child(_level)


func _spawn(player: String) -> void:
	_add(PerceptTarget3D.new(), {name = player, position = HIDDEN, peer = _peers.get(player, -1)})


func _follow(order: PackedStringArray) -> void:
	var target: PerceptTarget3D = _level.get_node_or_null(order[-1])
	match order[0]:
		"peer":
			_peers[order[2]] = order[1].to_int()
			target.peer = order[1].to_int()
		"claim": # A player's peer says that it plays the other's target.
			if not _is_server() and _words[0] != order[1]:
				target.peer = get_multiplayer().get_unique_id()
				_client.target = target
		"respawn":
			if _is_server():
				target.free()
				_spawn(order[1])
		"reload":
			_load_level()
		_:
			target.position = PLACES[order[0]]


func _on_event(event: Dictionary) -> void:
	_restores += int(event.kind == Percept.Event.RESTORED)
	if event.kind == Percept.Event.STATE and _world.get_entity(event.target):
		var state: String = Percept.State.find_key(event.state)
		_states.append("%s %s" % [_world.get_entity(event.target).name, state.to_lower()])


func _server_report() -> Dictionary:
	var peer := get_multiplayer().multiplayer_peer as ENetMultiplayerPeer
	return {
		port = peer.host.get_local_port(),
		running = _world.is_running(),
		states = _states,
		restores = _restores,
		seconds = floori(_world._link.time_us / 1e6),
	}


func _player_report() -> Dictionary:
	var told := []
	for guard: String in ["North", "South"]:
		for belief: Dictionary in _client.get_beliefs(_level.get_node(guard) as PerceptObserver3D):
			var about := _world.get_entity(belief.target)
			told.append("%s %s %s" % [guard, "sees" if belief.seen else "recalls", about.name])
	return {
		peer = get_multiplayer().get_unique_id(),
		granted = _client._has_replica(),
		relayed = _client._has_replica() and _client._feed.is_relayed,
		full = _client.get_meter() == 1,
		told = told,
	}
