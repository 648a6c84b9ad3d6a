extends SceneTree
## Plays a moment of the demo game, and saves its picture at the path after "--".


func _initialize() -> void:
	var museum: Museum = preload("res://museum.tscn").instantiate()
	root.add_child(museum)
	await process_frame
	RenderingServer.render_loop_enabled = false
	var otto: Guard = museum.get_node("Guards/Otto")
	var vera: Guard = museum.get_node("Guards/Vera")
	otto.position = Vector3(4.5, 0.0, 7.4)
	otto.route = [Vector3(20.0, 0.0, 7.4)]
	otto.agent.target_position = otto.route[0]
	vera.position = Vector3(18.4, 0.0, 12.4)
	vera.rotation.y = 1.0
	museum.add_thief(2)
	museum.add_thief(1)
	var mate := museum.find_thief(2)
	var player := museum.find_thief(1)
	mate.position = Vector3(19.8, 0.0, 13.6)
	mate.rotation.y = 0.9
	mate.gait = Thief.Gait.CROUCH
	(vera.get_node("Usable") as Usable).use(mate)
	player.position = Vector3(16.6, 0.0, 6.3)
	player.rotation.y = -1.4
	Input.action_press(&"crouch")
	var client := PerceptClient.new()
	museum.add_child(client)
	for frame: int in 1200:
		if client.get_meter() < 0.7:
			await process_frame
	RenderingServer.render_loop_enabled = true
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
	quit()
