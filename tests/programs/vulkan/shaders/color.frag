#version 450
layout(push_constant) uniform Quad {
    vec4 rect; // in pixels
    vec4 color;
    float depth;
    int index;
} quad;
layout(location = 0) out vec4 color;

void main() {
    color = quad.color;
}
