# For try_godot.py: answers the queries in pairs.json on the imported floor.glb.
extends SceneTree

const USUAL_LIMIT := 4096  # polygons that a query searches by default


func _initialize() -> void:
	var level: Node = load("res://floor.glb").instantiate()
	root.add_child(level)
	var region: NavigationRegion3D = level.get_child(0)
	await physics_frame
	var map := region.get_navigation_map()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not _is_on(map):
		await physics_frame
	var pairs: Array = JSON.parse_string(FileAccess.get_file_as_string("res://pairs.json"))
	var answers := {
		"class": region.get_class(),
		"polygons": region.navigation_mesh.get_polygon_count(),
		"unlimited": pairs.map(func(pair): return _answer(map, pair, 0)),
	}
	Engine.print_error_messages = false  # a search that meets the limit may print one
	answers["usual"] = pairs.map(func(pair): return _answer(map, pair, USUAL_LIMIT))
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()


func _is_on(map: RID) -> bool:
	return NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()


# How far from the goal the path ends, and its length in plan.
func _answer(map: RID, pair: Array, limit: int) -> Array:
	var query := NavigationPathQueryParameters3D.new()
	var result := NavigationPathQueryResult3D.new()
	query.map = map
	query.start_position = Vector3(pair[0][0], pair[0][1], pair[0][2])
	query.target_position = Vector3(pair[1][0], pair[1][1], pair[1][2])
	query.path_search_max_polygons = limit
	NavigationServer3D.query_path(query, result)
	var path := result.path
	var length := 0.0
	for index in range(1, path.size()):
		length += (path[index] - path[index - 1]).slide(Vector3.UP).length()
	return [path[-1].distance_to(query.target_position), length]
