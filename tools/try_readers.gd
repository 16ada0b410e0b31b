# For try_readers.py: plays an imported crowd, and notes where every bone is at the times in question.json.
extends SceneTree


func _initialize() -> void:
	var question: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://question.json"))
	var crowd: Node = load("res://" + question["file"]).instantiate()
	root.add_child(crowd)
	await process_frame
	var player: AnimationPlayer = crowd.find_children("*", "AnimationPlayer")[0]
	player.play("Crowd")
	player.pause()
	var people := {}
	for time in question["times"]:
		player.seek(time, true)
		for skeleton in crowd.find_children("*", "Skeleton3D"):
			_note(people.get_or_add(crowd.get_path_to(skeleton).get_name(0), {}), skeleton)
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(people))
	quit()


# A place is x, y and z, and then the size at which the person is drawn.
func _note(bones: Dictionary, skeleton: Skeleton3D) -> void:
	for bone in skeleton.get_bone_count():
		var pose := skeleton.global_transform * skeleton.get_bone_global_pose(bone)
		var size := pose.basis.x.length() if skeleton.is_visible_in_tree() else 0.0
		bones.get_or_add(skeleton.get_bone_name(bone), []).append([pose.origin.x, pose.origin.y, pose.origin.z, size])
