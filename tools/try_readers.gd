# For try_readers.py: plays an imported crowd, and notes where every bone is at the times in question.json.
extends SceneTree


func _initialize() -> void:
	var question: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://question.json"))
	var read := _placed if question["file"].ends_with(".json") else _played
	var people: Dictionary = await read.call("res://" + question["file"], question["times"])
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(people))
	quit()


func _played(file: String, times: Array) -> Dictionary:
	var crowd: Node = load(file).instantiate()
	root.add_child(crowd)
	await process_frame
	var player: AnimationPlayer = crowd.find_children("*", "AnimationPlayer")[0]
	player.play("Crowd")
	player.pause()
	var people := {}
	for time in times:
		player.seek(time, true)
		for skeleton in crowd.find_children("*", "Skeleton3D"):
			_note(people.get_or_add(crowd.get_path_to(skeleton).get_name(0), {}), skeleton)
	return people


# From an FBX placement list: each person is their character's file, moved by the animation of another.
func _placed(file: String, times: Array) -> Dictionary:
	var list: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(file))
	var models := {}
	for character in list["characters"]:
		models[character["name"]] = load("res://" + character["file"])
	var people := {}
	for person in list["people"]:
		var body: Node3D = models[person["character"]].instantiate()
		var turn: Array = person["rotation"]
		body.position = Vector3(person["position"][0], person["position"][1], person["position"][2])
		body.quaternion = Quaternion(turn[0], turn[1], turn[2], turn[3])
		body.scale = Vector3.ONE * person["size"]
		var source: Node = load("res://" + person["animation"]).instantiate()
		var player := AnimationPlayer.new()
		player.add_animation_library("", source.get_node("AnimationPlayer").get_animation_library(""))
		source.free()
		body.add_child(player)
		root.add_child(body)
		await process_frame
		player.play(player.get_animation_list()[0])
		player.pause()
		for time in times:
			var frame := roundi(time * list["rate"])
			body.visible = person["first"] <= frame and frame <= person["last"]
			player.seek(time - person["first"] / list["rate"], true)
			_note(people.get_or_add(person["name"], {}), body.find_children("*", "Skeleton3D")[0])
	return people


# A place is x, y and z, and then the size at which the person is drawn.
func _note(bones: Dictionary, skeleton: Skeleton3D) -> void:
	for bone in skeleton.get_bone_count():
		var pose := skeleton.global_transform * skeleton.get_bone_global_pose(bone)
		var size := pose.basis.x.length() if skeleton.is_visible_in_tree() else 0.0
		bones.get_or_add(skeleton.get_bone_name(bone), []).append([pose.origin.x, pose.origin.y, pose.origin.z, size])
