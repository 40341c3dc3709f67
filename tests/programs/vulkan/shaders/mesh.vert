#version 450
layout(location = 0) in vec2 position; // in pixels
layout(location = 0) out vec2 place;

void main() {
    place = position / 128;
    gl_Position = vec4(position / 64 - 1, 0, 1);
}
