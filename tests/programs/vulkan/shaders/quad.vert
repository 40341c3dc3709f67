#version 450
layout(push_constant) uniform Quad {
    vec4 rect; // in pixels
    vec4 color;
    float depth;
    int index;
} quad;
layout(location = 0) out vec2 place;

void main() {
    place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1);
    gl_Position = vec4((quad.rect.xy + place * quad.rect.zw) / 64 - 1, quad.depth, 1);
}
