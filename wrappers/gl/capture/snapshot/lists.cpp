// Display lists, as they were recorded; and the glyphs of glXUseXFont, by drawing them.
#include "wrappers/gl/capture/snapshot/snapshot.h"

namespace stillframe::gl {
namespace {

constexpr GLint canvasSize = 512;
constexpr GLint origin = canvasSize / 4;

// A glyph's list holds one glBitmap, which shows all that it is when it is drawn.
void writeGlyph(CallBuffer& out, const Features& features, GLuint list) {
    glClear(GL_COLOR_BUFFER_BIT);
    glWindowPos2i(origin, origin);
    glCallList(list);
    std::array<GLfloat, 4> moved{};
    glGetFloatv(GL_CURRENT_RASTER_POSITION, moved.data());
    const Bytes pixels =
        readAspect(features, {canvasSize, canvasSize}, Aspect::Color, protocol::PixelFormat::Rgba8);
    Range columns;
    Range rows;
    std::vector<std::pair<GLint64, GLint64>> set;
    for (GLint64 pixel = 0; pixel < std::ssize(pixels) / 4; ++pixel) {
        if (pixels[pixel * 4] != 0) {
            const auto [x, y] = set.emplace_back(pixel % canvasSize, pixel / canvasSize);
            columns.include(x);
            rows.include(y);
        }
    }
    if (set.empty())
        return out.add(Id::glBitmap, 0, 0, 0, 0, moved[0] - origin, moved[1] - origin, 0);
    const GLint64 width = columns.last - columns.first + 1;
    const GLint64 height = rows.last - rows.first + 1;
    const GLint64 rowSize = (width + 7) / 8;
    Bytes bits(rowSize * height);
    for (const auto& [x, y] : set)
        bits[(y - rows.first) * rowSize + (x - columns.first) / 8] |=
            0x80 >> (x - columns.first) % 8;
    out.add(Id::glBitmap, width, height, origin - columns.first, origin - rows.first,
            moved[0] - origin, moved[1] - origin, bits);
}

} // namespace

void writeLists(Snapshot& out, const SharedSource& source) {
    GLuint canvas = 0;
    for (const auto& [name, list] : source.group.lists) {
        out.section(source.group.id, NameClass::List, name, SectionPart::Storage);
        out.add(Id::glNewList, name, GL_COMPILE);
        out.append(list->calls);
        if (list->glyph && canvas == 0) {
            canvas = bindNewRenderbuffer(GL_RGBA8, {canvasSize, canvasSize});
            source.blitter.select({GL_RENDERBUFFER, canvas}, Aspect::Color);
            glUseProgram(0);
        }
        if (list->glyph)
            writeGlyph(out, source.features(), name);
        out.add(Id::glEndList);
    }
    glDeleteRenderbuffers(1, &canvas);
}

} // namespace stillframe::gl
