@tool
extends Node3D
## Plays a crowd that Footfall exported as JSON and vertex animation textures.
## Paths and schedules go to the graphics card once, so a frame only sets the time.
## Each export replaces this file: to change it, extend it or make a copy.

## A foot came down. `foot` is an index into its character's "feet", and `place` is global.
signal footstep(person: int, foot: int, place: Vector3)

const FORMAT := 1
const WIDTH := 4096  # texels in a row of a table, as in the shader
const MARGIN := 6.0  # m round the paths within which bodies stay, at a scale of 1

@export var crowd: JSON
@export var shader: Shader
@export var playing := true
@export var looping := true
@export var speed := 1.0
## Seconds, as in the JSON. Setting it seeks, with no footsteps on the way.
@export var time := 0.0:
	set(value):
		time = value
		for material in _materials:
			material.set_shader_parameter("time", time)

var bounds := AABB()  ## Of all the paths, in this node's space.
var _data := {}
var _people := {}  # by number
var _materials: Array[ShaderMaterial] = []
var _step_times := PackedFloat64Array()
var _from_file := Basis()


func _ready() -> void:
	if crowd == null or crowd.data.get("format") != "footfall-playback" or crowd.data.version > FORMAT:
		push_error("Set Crowd to the JSON that was exported with this script")
		set_process(false)
		return
	_data = crowd.data
	_from_file = Basis(Vector3.RIGHT, -PI / 2 if _data.up == "Z" else 0.0).scaled(Vector3.ONE * _data.unit)
	for step: Array in _data.footsteps:
		_step_times.append(step[0])
	_add_batches(_tables())
	seek(time)


func _process(delta: float) -> void:
	if playing and not Engine.is_editor_hint():
		advance(delta * speed)


func seek(seconds: float) -> void:
	time = clampf(seconds, _data.start, _data.end)


## Moves on, and signals the footsteps on the way.
func advance(seconds: float) -> void:
	var length: float = _data.end - _data.start
	var later := time + seconds
	_signal_steps(time, later)
	if looping and length > 0 and (later > _data.end or later < _data.start):
		later = _data.start + fposmod(later - _data.start, length)
		_signal_steps(_data.start if seconds > 0 else later, later)
	seek(later)


func is_present(person: int) -> bool:
	var life: Array = _people[person].life
	return life[0] <= time and time <= life[1]


## Where a person stands now, and which way they face, globally. They face the basis's +Z.
func transform_of(person: int) -> Transform3D:
	var path: Array = _people[person].path
	var after := mini(path.bsearch([time]), path.size() - 1)
	var early: Array = path[maxi(after - 1, 0)]
	var late: Array = path[after]
	var share := clampf(inverse_lerp(early[0], late[0], time), 0, 1) if late[0] > early[0] else 0.0
	var turn := (_turn(early) * (1 - share) + _turn(late) * share).normalized()
	var axes: Basis = _from_file * Basis(turn) * _from_file.inverse() * _people[person].scale
	return global_transform * Transform3D(axes, _placed(_vector(early, 1).lerp(_vector(late, 1), share)))


func _signal_steps(from: float, to: float) -> void:
	for index in range(_step_times.bsearch(from), _step_times.bsearch(to)):
		var step: Array = _data.footsteps[index]
		footstep.emit(int(step[1]), int(step[2]), to_global(_placed(_vector(step, 3))))


## The shader's tables, by the names of its uniforms.
func _tables() -> Dictionary:
	var people := PackedFloat32Array()
	var keys := PackedFloat32Array()
	var plays := PackedFloat32Array()
	for person: Dictionary in _data.people:
		var clips: Array = _data.characters[person.character].clips
		if _people.is_empty():
			bounds.position = _placed(_vector(person.path[0], 1))
		_people[int(person.number)] = person
		people.append_array([keys.size() / 12.0, person.path.size(), plays.size() / 8.0, person.schedule.size()])
		people.append_array([person.life[0], person.life[1], person.scale, 0])
		for key: Array in person.path:
			keys.append_array(key + [0, 0, 0])
			bounds = bounds.expand(_placed(_vector(key, 1)))
		for play: Array in person.schedule:
			var clip: Dictionary = clips[play[1]]
			plays.append_array([play[0], play[2], play[3], play[4]])
			plays.append_array([play[5], clip.first_frame, clip.frames, float(clip.loop)])
	return {"people": _texture(people), "keys": _texture(keys), "plays": _texture(plays)}


## One MultiMesh for those who wear a mesh in materials that differ only in color.
func _add_batches(tables: Dictionary) -> void:
	var finishes := []
	var first_of_finish := {}
	for material: Dictionary in _data.materials:
		var finish := [material.roughness, material.metallic, material.emission, material.clear, material.maps]
		finishes.append(first_of_finish.get_or_add(finish, finishes.size()))
	var batches := {}
	for index: int in _data.people.size():
		for worn: Array in _data.people[index].wears:
			var key := [int(worn[0])]
			var member := [index, 0, 0, 0]
			for material: float in worn[1]:
				key.append(finishes[material])
				member.append_array(_data.materials[material].color)
			batches.get_or_add(key, []).append_array(member)
	var models := {}
	for character: Dictionary in _data.characters:
		models[character.model] = _load(character.model).instantiate()
	for key: Array in batches:
		var mesh: Dictionary = _data.meshes[key[0]]
		var model: Node = models[_data.characters[mesh.character].model]
		_add_batch(model.find_child(mesh.node).mesh.duplicate(), mesh, key.slice(1), batches[key], tables)
	for model: Node in models.values():
		model.free()


func _add_batch(shape: Mesh, mesh: Dictionary, finishes: Array, members: Array, tables: Dictionary) -> void:
	var sheet: Dictionary = _data.sheets[mesh.sheet]
	var shared := tables.merged({
		"members": _texture(PackedFloat32Array(members)), "surfaces": finishes.size(), "from_file": _from_file,
		"coarse": _load(sheet.coarse), "fine": _load(sheet.fine), "turns": _load(sheet.turns),
		"frames": int(sheet.frames), "lowest": _vector(sheet.lowest, 0), "quantum": sheet.step,
	})
	for surface: int in finishes.size():
		shape.surface_set_material(surface, _material(_data.materials[finishes[surface]], shared, surface))
	var batch := MultiMeshInstance3D.new()
	batch.position = _placed(Vector3.ZERO)
	batch.multimesh = MultiMesh.new()
	batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	batch.multimesh.mesh = shape
	batch.multimesh.instance_count = roundi(members.size() / (4.0 + 4 * finishes.size()))
	for index in batch.multimesh.instance_count:
		batch.multimesh.set_instance_transform(index, Transform3D.IDENTITY)
	batch.custom_aabb = AABB(bounds.position - batch.position, bounds.size).grow(MARGIN + shape.get_aabb().size.length())
	add_child(batch)


func _material(finish: Dictionary, shared: Dictionary, surface: int) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	var values := shared.merged({
		"surface": surface, "roughness": finish.roughness, "metallic": finish.metallic,
		"emission": _vector(finish.emission, 0), "is_clear": finish.clear, "has_normal_map": "normal" in finish.maps,
	})
	for kind: String in finish.maps:
		values[kind + "_map"] = _load(finish.maps[kind])
	for uniform: String in values:
		material.set_shader_parameter(uniform, values[uniform])
	_materials.append(material)
	return material


func _load(file: String) -> Resource:
	return load(crowd.resource_path.get_base_dir().path_join(file))


func _placed(point: Vector3) -> Vector3:
	return _from_file * (point + _vector(_data.origin, 0))


static func _vector(numbers: Array, first: int) -> Vector3:
	return Vector3(numbers[first], numbers[first + 1], numbers[first + 2])


static func _turn(key: Array) -> Quaternion:
	return Quaternion(key[4], key[5], key[6], key[7])


static func _texture(numbers: PackedFloat32Array) -> ImageTexture:
	var height := maxi(ceili(numbers.size() / (4.0 * WIDTH)), 1)
	numbers.resize(4 * WIDTH * height)
	var image := Image.create_from_data(WIDTH, height, false, Image.FORMAT_RGBAF, numbers.to_byte_array())
	return ImageTexture.create_from_image(image)
