#version 460
#extension GL_EXT_ray_tracing : require
layout(constant_id = 0) const float green = 0;
layout(shaderRecordEXT) buffer Record { float red; };
layout(location = 0) rayPayloadInEXT vec4 seen;

void main() {
    seen = vec4(red, green, 0, 1);
}
