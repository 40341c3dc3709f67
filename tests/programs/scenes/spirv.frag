#version 450
layout(constant_id = 7) const int stripes = 1;
layout(location = 3) uniform vec4 tint;
layout(binding = 2) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = tint * fract(uv.x * stripes) + texture(image, uv) / 4;
}
