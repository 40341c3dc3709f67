#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, std430) readonly buffer Shade { vec4 value; };
layout(binding = 1) uniform Link { Shade shade; };
layout(location = 0) out vec4 color;

void main() {
    color = shade.value;
}
