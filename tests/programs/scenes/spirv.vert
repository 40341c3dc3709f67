#version 450
layout(location = 0) out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(uv * 1.8 - 0.9, 0, 1);
}
