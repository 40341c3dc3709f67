#version 450
layout(constant_id = 3) const int turns = 2;
layout(binding = 0) uniform sampler2DArray image;
layout(binding = 1) uniform Light {
    vec2 centre;
    float reach;
} light;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

float falloff(float away) {
    return sqrt(1 - away / light.reach);
}

void main() {
    float away = distance(gl_FragCoord.xy, light.centre);
    float sum = 0;
    for (int turn = 1; turn <= turns; ++turn)
        sum += turn;
    float bright = falloff(away);
    color = vec4(texture(image, vec3(place, 0)).rg * bright, sum / 255, 1);
}
