#version 450
layout(vertices = 4) out;

void main() {
    vec4 corner = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_Position = corner;
    for (int edge = 0; edge < 4; ++edge)
        gl_TessLevelOuter[edge] = 2;
    gl_TessLevelInner[0] = gl_TessLevelInner[1] = 2;
}
