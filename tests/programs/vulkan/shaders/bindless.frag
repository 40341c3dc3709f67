#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2DArray images[];
layout(push_constant) uniform Quad {
    vec4 rect; // in pixels
    vec4 color;
    float depth;
    int index;
} quad;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = texture(images[quad.index], vec3(place, 0));
}
