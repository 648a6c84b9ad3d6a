extends Node
## The menu, the command line and the network. None of it is particular to Percept.
##
## After "--": --solo, --host, --server (dedicated) or --join=ADDRESS; --port=N; --bind=ADDRESS.
## A server also takes --daemon=ADDRESS, --client-address=ADDRESS and --secret-file=PATH.

const MUSEUM: PackedScene = preload("museum.tscn")

var museum: Museum

var _arguments: Dictionary[String, String] = {}

@onready var _menu: Control = %Menu
@onready var _notice: Label = %Notice
@onready var _address: LineEdit = %Address


func _ready() -> void:
	for word: String in OS.get_cmdline_user_args():
		_arguments[word.get_slice("=", 0)] = word.get_slice("=", 1)
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	multiplayer.connection_failed.connect(_show_menu.bind("Nobody answered at that address."))
	multiplayer.server_disconnected.connect(_show_menu.bind("The server has gone."))
	(%Solo as Button).grab_focus()
	if _arguments.has("--join"):
		_address.text = _arguments["--join"]
		_join()
	elif _arguments.has("--host") or _arguments.has("--server"):
		_host()
	elif _arguments.has("--solo"):
		_start_heist()


func _unhandled_input(event: InputEvent) -> void:
	if not museum:
		return
	if event.is_action_pressed(&"restart"):
		_start_heist()
	elif event.is_action_pressed(&"pause") and multiplayer.get_peers().is_empty():
		get_tree().paused = not get_tree().paused


func _host() -> void:
	var peer := ENetMultiplayerPeer.new()
	var interface: String = _arguments.get("--bind", "*")
	peer.set_bind_ip(interface)
	if peer.create_server(_port()) != OK:
		_show_menu("Port %d is in use." % _port())
		return
	multiplayer.multiplayer_peer = peer
	print("Serving on port %d" % peer.host.get_local_port())
	_start_heist()


func _join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(_address.text.strip_edges(), _port()) != OK:
		_show_menu("That is not an address.")
		return
	multiplayer.multiplayer_peer = peer
	_menu.hide()


func _port() -> int:
	return str(_arguments.get("--port", 7410)).to_int()


func _start_heist() -> void:
	_menu.hide()
	get_tree().paused = false
	if museum:
		museum.free()
	museum = MUSEUM.instantiate()
	var world: PerceptWorld = museum.get_node("PerceptWorld")
	world.address = _arguments.get("--daemon", "")
	world.client_address = _arguments.get("--client-address", "")
	if _arguments.has("--secret-file"):
		world.options.secret_file = _arguments["--secret-file"]
	museum.heist_ended.connect(_start_heist, CONNECT_DEFERRED)
	$Levels.add_child(museum)
	if not _arguments.has("--server"):
		museum.add_thief(multiplayer.get_unique_id())
	for peer: int in multiplayer.get_peers():
		museum.add_thief(peer)


func _show_menu(notice: String) -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	for level: Node in $Levels.get_children():
		level.queue_free()
	_notice.text = notice
	_menu.show()


func _on_peer_connected(peer: int) -> void:
	if museum:
		museum.add_thief(peer)


func _on_peer_disconnected(peer: int) -> void:
	if museum:
		museum.remove_thief(peer)
