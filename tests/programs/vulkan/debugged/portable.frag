#version 450
layout(location = 0) in vec4 tinted;
layout(location = 0) out vec4 color;

void main() {
    if (tinted.a == 0.0)
        discard;
    color = tinted;
}
