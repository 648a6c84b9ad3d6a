// Floors and walls: tiles that differ a little, and wall tops that stay readable in the dark.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.6);
uniform vec2 tile_size = vec2(1.0);
uniform float checker = 0.0;
uniform vec3 top_glow : source_color = vec3(0.0);

varying vec3 place;
varying vec3 outwards;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	outwards = MODEL_NORMAL_MATRIX * NORMAL;
}

void fragment() {
	bool is_top = outwards.y > 0.5;
	vec2 tiles = (is_top ? place.xz : vec2(place.x + place.z, place.y)) / tile_size;
	vec2 tile = floor(tiles);
	vec2 to_joint = (0.5 - abs(fract(tiles) - 0.5)) * tile_size;
	float joint = smoothstep(0.0, 0.035, min(to_joint.x, to_joint.y));
	float shade = 0.9 + 0.1 * sin(tile.x * 12.7 + tile.y * tile.x * 3.1 + tile.y * 5.3);
	shade *= 1.0 - checker * mod(tile.x + tile.y, 2.0);
	bool glows = is_top && top_glow != vec3(0.0);
	ALBEDO = glows ? vec3(0.0) : color * shade * mix(0.7, 1.0, joint);
	EMISSION = glows ? top_glow : vec3(0.0);
	ROUGHNESS = 0.8;
}
