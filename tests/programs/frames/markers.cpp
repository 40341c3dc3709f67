// Debug groups and labels whose text would break a tool that pastes it into XML, HTML or CSV.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

void push(const char* text, GLsizei length = -1) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, length, text);
}

Frame markers() {
    glObjectLabel(GL_PROGRAM, colorQuadProgram(), -1, "<i>flat</i> & \"plain\"");
    return [](int frame) {
        const auto draw = [](int index) {
            cell(index, 2);
            glUniform4f(0, 1, index / 3.0F, 0, 1);
            drawQuad();
        };
        clearBackground(frame);
        push("<b>Shadows</b> & \"light\"");
        draw(0);
        push("it's ]]> nested, café");
        draw(1);
        glPopDebugGroup();
        glPopDebugGroup();
        glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 0,
                             GL_DEBUG_SEVERITY_NOTIFICATION, -1, "<img src='x'> %1 %s");
        push("Counted, and not terminated", 7);
        draw(2);
        glPopDebugGroup();
        push("control \x01 and invalid \xff bytes");
        draw(3);
        glPopDebugGroup();
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"markers", {Api::Core}, markers}, Arguments(argc, argv));
}
