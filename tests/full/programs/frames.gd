# Prints each animation of sprites.tres as JSON, as Godot 3 has loaded it.
extends SceneTree

func _init():
	var resource = load("res://sprites.tres")
	var all = {}
	for name in resource.get_animation_names():
		var frames = []
		for index in range(resource.get_frame_count(name)):
			var texture = resource.get_frame(name, index)
			var box = texture.region
			frames.append({"page": texture.atlas.resource_path.get_file(), "size": [texture.get_width(), texture.get_height()],
				"box": [box.position.x, box.position.y, box.end.x, box.end.y], "at": [texture.margin.position.x, texture.margin.position.y]})
		all[name] = {"frames": frames, "fps": resource.get_animation_speed(name), "loop": resource.get_animation_loop(name)}
	print("LOADED ", to_json(all))
	quit()
