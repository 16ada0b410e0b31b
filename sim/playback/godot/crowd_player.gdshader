// Finds each person's place and clips at a time, and reads their vertices from the vertex animation textures.
// Each export replaces this file: to change it, make a copy.
shader_type spatial;
render_mode cull_disabled;

const int WIDTH = 4096;  // texels in a row of a table
const float GRID = 512.0;  // cells along each side of the second UV map

uniform float time;
uniform mat3 from_file;  // the JSON's axes and unit to Godot's

uniform highp sampler2D people : filter_nearest;  // first key, keys, first play, plays; start, end, scale
uniform highp sampler2D keys : filter_nearest;  // time, place; turn; distance
uniform highp sampler2D plays : filter_nearest;  // time, fade, phase, per second; per unit, first frame, frames, loop
uniform highp sampler2D members : filter_nearest;  // for each instance: its person; a color for each surface
uniform int surfaces;
uniform int surface;

uniform highp sampler2D coarse : filter_nearest;
uniform highp sampler2D fine : filter_nearest;
uniform highp sampler2D turns : filter_nearest;
uniform int frames;
uniform vec3 lowest;
uniform float quantum;

uniform sampler2D color_map : source_color, hint_default_white;
uniform sampler2D emission_map : source_color, hint_default_white;
uniform sampler2D finish_map : hint_default_white;
uniform sampler2D normal_map : hint_normal;
uniform bool has_normal_map;
uniform bool is_clear;
uniform float roughness;
uniform float metallic;
uniform vec3 emission;

varying vec4 tint;

ivec2 cell(int index) {
	return ivec2(index % WIDTH, index / WIDTH);
}

// Among `count` rows from `first`, the last that starts by now, or else the first.
int latest(sampler2D table, int texels, int first, int count) {
	while (count > 1) {
		int middle = count / 2;
		first += texelFetch(table, cell((first + middle) * texels), 0).x <= time ? middle : 0;
		count -= middle;
	}
	return first;
}

vec3 turned(vec4 turn, vec3 vector) {
	return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

vec3 place_at(ivec2 texel) {
	vec3 steps = 256.0 * round(255.0 * texelFetch(coarse, texel, 0).rgb) + round(255.0 * texelFetch(fine, texel, 0).rgb);
	return lowest + quantum * steps;
}

vec4 turn_at(ivec2 texel) {
	vec3 code = (255.0 * texelFetch(turns, texel, 0).rgb - 127.0) / 127.0;
	return vec4(2.0 * code, 1.0 - dot(code, code)) / (1.0 + dot(code, code));
}

void add_frame(ivec2 texel, float weight, inout vec3 place, inout vec4 turn) {
	vec4 more = turn_at(texel);
	place += weight * place_at(texel);
	turn += (dot(turn, more) < 0.0 ? -weight : weight) * more;
}

void add_play(int index, float gone, ivec2 rest, float weight, inout vec3 place, inout vec4 turn) {
	vec4 play = texelFetch(plays, cell(2 * index), 0);
	vec4 clip = texelFetch(plays, cell(2 * index + 1), 0);
	float phase = play.z + play.w * (time - play.x) + clip.x * gone;
	float frame = (clip.w > 0.5 ? fract(phase) : clamp(phase, 0.0, 1.0)) * (clip.z - 1.0);
	float whole = min(floor(frame), clip.z - 2.0);
	ivec2 texel = rest + ivec2(0, int(clip.y + whole));
	add_frame(texel, weight * (1.0 - frame + whole), place, turn);
	add_frame(texel + ivec2(0, 1), weight * (frame - whole), place, turn);
}

// The Compatibility renderer takes a shader's colors as sRGB.
vec3 shown(vec3 linear, bool is_srgb) {
	return is_srgb ? mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear)) : linear;
}

void vertex() {
	int member = INSTANCE_ID * (surfaces + 1);
	int person = int(texelFetch(members, cell(member), 0).x);
	ivec4 rows = ivec4(texelFetch(people, cell(2 * person), 0));
	vec4 life = texelFetch(people, cell(2 * person + 1), 0);
	tint = COLOR * texelFetch(members, cell(member + 1 + surface), 0);

	int key = latest(keys, 3, rows.x, rows.y);
	int next = min(key + 1, rows.x + rows.y - 1);
	vec4 early = texelFetch(keys, cell(3 * key), 0);
	vec4 late = texelFetch(keys, cell(3 * next), 0);
	float share = clamp((time - early.x) / max(late.x - early.x, 1e-6), 0.0, 1.0);
	vec4 facing = normalize(mix(texelFetch(keys, cell(3 * key + 1), 0), texelFetch(keys, cell(3 * next + 1), 0), share));
	float gone = mix(texelFetch(keys, cell(3 * key + 2), 0).x, texelFetch(keys, cell(3 * next + 2), 0).x, share);

	int column = int(floor(UV2.x * GRID) + GRID * floor(UV2.y * GRID));
	int width = textureSize(coarse, 0).x;
	ivec2 rest = ivec2(column % width, column / width * frames);
	int play = latest(plays, 2, rows.z, rows.w);
	vec2 change = texelFetch(plays, cell(2 * play), 0).xy;
	float weight = play > rows.z && change.y > 0.0 ? clamp((time - change.x) / change.y, 0.0, 1.0) : 1.0;
	vec3 place = vec3(0.0);
	vec4 turn = vec4(0.0);
	add_play(play, gone, rest, weight, place, turn);
	if (weight < 1.0) {
		add_play(play - 1, gone, rest, 1.0 - weight, place, turn);
	}
	turn = normalize(turn);

	mat3 to_file = transpose(from_file) / dot(from_file[0], from_file[0]);
	place += turned(turn, to_file * VERTEX - place_at(rest));  // a slimmer or stouter build
	place = mix(early.yzw, late.yzw, share) + life.z * turned(facing, place);
	VERTEX = time >= life.x && time <= life.y ? from_file * place : vec3(0.0);
	NORMAL = from_file * turned(facing, turned(turn, to_file * NORMAL));
	TANGENT = from_file * turned(facing, turned(turn, to_file * TANGENT));
	BINORMAL = from_file * turned(facing, turned(turn, to_file * BINORMAL));
}

void fragment() {
	vec4 color = texture(color_map, UV);
	if (is_clear && color.a * tint.a < 0.5) {
		discard;
	}
	vec3 finish = texture(finish_map, UV).rgb;
	ALBEDO = color.rgb * shown(tint.rgb, OUTPUT_IS_SRGB);
	EMISSION = texture(emission_map, UV).rgb * shown(emission, OUTPUT_IS_SRGB);
	ROUGHNESS = roughness * finish.g;
	METALLIC = metallic * finish.b;
	if (has_normal_map) {
		vec2 slope = 2.0 * texture(normal_map, UV).rg - 1.0;
		NORMAL = normalize(TANGENT * slope.x + BINORMAL * slope.y + NORMAL * sqrt(max(1.0 - dot(slope, slope), 0.0)));
	}
}
