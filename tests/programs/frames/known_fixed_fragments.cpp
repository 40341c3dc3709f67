// At pixel (40, 40) from the bottom left, by draw:
// 1 clear   2 red, from glBegin   3 fails the alpha test   4 a list that moves on, blue and nearer
// 5 the same list again, which the move has taken elsewhere   6 takes the colour that the list left
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

void square(float from, float to, float depth) {
    glBegin(GL_QUADS);
    glVertex3f(from, from + 1, depth);
    glVertex3f(to, from + 1, depth);
    glVertex3f(to, to + 1, depth);
    glVertex3f(from, to + 1, depth);
    glEnd();
}

Frame knownFixedFragments() {
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glColor3f(0, 0, 1);
    square(32, 48, 0.5F);
    glTranslatef(32, 0, 0);
    glEndList();
    newBuffer(GL_ARRAY_BUFFER, 4, nullptr);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5F);
    glClearColor(0, 0, 0, 1);
    return [=](int) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        // Mesa remarks on a static buffer that keeps changing.
        for (int turn = 0; turn < 5; ++turn)
            glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof turn, &turn);
        glLoadIdentity();
        glOrtho(0, surfaceSize, 0, surfaceSize, -1, 1);
        glColor3f(1, 0, 0);
        square(0, 64, 0);
        glColor4f(0, 1, 0, 0.25F);
        square(0, 64, 0.25F);
        glCallList(list);
        glCallList(list);
        square(0, 8, 0.75F);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"known_fixed_fragments", {Api::Compatibility}, knownFixedFragments},
        Arguments(argc, argv));
}
