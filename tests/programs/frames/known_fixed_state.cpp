// A frame for inspecting fixed function, in which every value is known. Pixels are its units:
//   1 a clear                    2 a lit, fogged and textured glBegin quad
//   3 indexed client arrays      4 glArrayElement
//   5 a display list that binds a texture, moves, and draws lines and then arrays
//   6 a triangle of ARB assembly programs      7 a glRect
#include "tests/programs/harness/drawing.h"

#include <array>
#include <cstring>

namespace stillframe::programs {
namespace {

constexpr std::array<GLshort, 8> corners{0, 0, 32, 0, 0, 32, 32, 32};
constexpr std::array<GLubyte, 3> indices{3, 1, 2};

GLuint greyTexture(GLubyte level, const char* label) {
    const GLuint name = newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE8, 1, 1, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, &level);
    glObjectLabel(GL_TEXTURE, name, -1, label);
    return name;
}

void loadAssembly(GLenum target, GLuint name, const char* source) {
    EXTENSION(glBindProgramARB)(target, name);
    EXTENSION(glProgramStringARB)
    (target, GL_PROGRAM_FORMAT_ASCII_ARB, GLsizei(std::strlen(source)), source);
}

void setSwitches(std::initializer_list<GLenum> switches, bool on) {
    for (const GLenum name : switches)
        (on ? glEnable : glDisable)(name);
}

void drawLitQuad() {
    const std::initializer_list<GLenum> used{GL_LIGHTING, GL_LIGHT1, GL_FOG, GL_ALPHA_TEST,
                                             GL_TEXTURE_2D};
    setSwitches(used, true);
    glPushMatrix();
    glTranslatef(64, 0, 0);
    glBegin(GL_QUADS);
    glVertex2i(0, 0);
    glColor3ub(255, 51, 0);
    glTexCoord2f(0.5F, 0.25F);
    glVertex2f(32, 0);
    glVertex3d(32, 32, 0.5);
    glVertex2sv(&corners[4]);
    glEnd();
    glPopMatrix();
    setSwitches(used, false);
}

Frame knownFixedState() {
    const std::array<float, 4> orange{1, 0.5F, 0, 1};
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, surfaceSize, 0, surfaceSize, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    glLightfv(GL_LIGHT1, GL_DIFFUSE, orange.data());
    glMaterialf(GL_FRONT, GL_SHININESS, 20);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glAlphaFunc(GL_GREATER, 0.25F);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
    glActiveTexture(GL_TEXTURE2);
    greyTexture(30, "assembly");
    glActiveTexture(GL_TEXTURE0);
    const GLuint listed = greyTexture(20, "listed");
    const GLuint plain = greyTexture(51, "plain");
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_SHORT, 0, corners.data());

    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBindTexture(GL_TEXTURE_2D, listed);
    glEnable(GL_TEXTURE_2D);
    glTranslatef(0, 64, 0);
    glBegin(GL_LINES);
    glVertex2i(0, 0);
    glVertex2i(64, 0);
    glEnd();
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices.data());
    glDisable(GL_TEXTURE_2D);
    glEndList();

    loadAssembly(GL_VERTEX_PROGRAM_ARB, 1,
                 "!!ARBvp1.0\nMUL result.position, vertex.position, program.local[1];\nEND");
    EXTENSION(glProgramLocalParameter4fARB)(GL_VERTEX_PROGRAM_ARB, 1, 0.03125F, 0.03125F, 1, 2);
    loadAssembly(GL_FRAGMENT_PROGRAM_ARB, 2,
                 "!!ARBfp1.0\n# TEX r, t, texture[1], 2D;\n"
                 "TEX result.color, {0, 0, 0, 1}, texture[2], 2D;\nEND");
    return [=](int frame) {
        clearBackground(frame);
        glLoadIdentity();
        glColor3f(1, 1, 1);
        glTexCoord2f(0, 0);
        glBindTexture(GL_TEXTURE_2D, plain);
        drawLitQuad();
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices.data());
        glBegin(GL_TRIANGLE_STRIP);
        for (int element = 0; element < 4; ++element)
            glArrayElement(3 - element);
        glEnd();
        glCallList(list);
        setSwitches({GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB}, true);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        setSwitches({GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB}, false);
        glRecti(96, 32, 128, 64);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"known_fixed_state", {Api::Compatibility}, knownFixedState}, Arguments(argc, argv));
}
