#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2DArray image;
layout(binding = 1) buffer Counts { uint counts[64]; };

void main() {
    uint count = counts[gl_LocalInvocationIndex] += 1 + gl_LocalInvocationIndex;
    imageStore(image, ivec3(gl_LocalInvocationID), vec4(count % 256 / 255.0, 0.5, 0, 1));
}
