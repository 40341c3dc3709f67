#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;

void main() {
    float shift = gl_InvocationID * 0.5;
    for (int corner = 0; corner < 3; ++corner) {
        gl_Position = gl_in[corner].gl_Position + vec4(shift, 0, 0, 0);
        EmitVertex();
    }
}
