#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 shade;
layout(location = 2) in float lift;
layout(binding = 1) uniform Constants { vec4 tint; };
layout(location = 0) out vec4 tinted;

void main() {
    gl_Position = vec4(position.xy, position.z + lift, 1);
    tinted = shade * tint;
}
