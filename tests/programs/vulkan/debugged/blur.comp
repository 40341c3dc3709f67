#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2DArray image;
layout(push_constant) uniform Edge { uint last; };
shared uint shades[64];

void main() {
    uint own = gl_LocalInvocationIndex;
    shades[own] = 4 * own;
    barrier();
    uint next = shades[(own + 1) % 64];
    if (gl_GlobalInvocationID.x <= last)
        imageStore(image, ivec3(gl_GlobalInvocationID), vec4(next / 255.0, 1, 0, 1));
}
