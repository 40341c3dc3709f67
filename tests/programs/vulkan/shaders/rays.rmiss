#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 seen;

void main() {
    seen = vec4(0, 0, 0, 1);
}
