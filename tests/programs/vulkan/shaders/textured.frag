#version 450
layout(binding = 0) uniform sampler2DArray image;
layout(binding = 1) uniform Tint { vec4 tint; };
layout(push_constant) uniform Quad {
    vec4 rect; // in pixels
    vec4 color;
    float depth;
    int index;
} quad;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = texture(image, vec3(place, quad.index)) * quad.color + tint;
}
