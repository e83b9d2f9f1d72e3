# Plays the animation "go" of scene.tscn for 600 ticks, and prints as JSON what the node "Art" shows at each.
extends SceneTree

var art
var shots = []

func _initialize():
	var scene = load("res://scene.tscn").instance()
	root.add_child(scene)
	art = scene.get_node("Art")
	(art if art is AnimatedSprite else scene.get_node("Player")).play("go")

func shot():
	var texture = art.frames.get_frame("go", art.frame) if art is AnimatedSprite else art.texture
	var box = Rect2(0, 0, 64, 32)  # The server build does not know a picture's size.
	var margin = Rect2()
	if texture is AtlasTexture:
		box = texture.region
		margin = texture.margin
		texture = texture.atlas
	if art is Sprite:
		if art.region_enabled:
			box = Rect2(box.position + art.region_rect.position, art.region_rect.size)
		box.size /= Vector2(art.hframes, art.vframes)
		box.position += box.size * art.frame_coords
	var size = box.size + margin.size
	return {"file": texture.resource_path.get_file(), "box": [box.position.x, box.position.y, box.end.x, box.end.y],
		"at": [margin.position.x, margin.position.y], "size": [size.x, size.y], "flip": art.flip_h}

func _idle(_delta):
	shots.append(shot())
	if shots.size() == 600:
		print("SHOTS ", to_json(shots))
		quit()
