#include "wrappers/gl/reduce/soundness.h"

#include "wrappers/gl/state/vertex_arrays.h"

namespace stillframe::gl {
namespace {

// A pointer with no buffer behind it leads into the program's memory, or nowhere.
bool readsOwnMemory(Replayer& replayer, std::uint32_t draw) {
    const CaptureFile& file = replayer.file();
    const Call call = file.callOf(draw);
    const Command& command = call.command();
    if (!command.has(Trait::Arrays) || call.is(CallFlag::Skipped) || replayer.inList())
        return true;
    for (const auto& [kind, target] : {std::pair(Data::Indices, GL_ELEMENT_ARRAY_BUFFER),
                                       {Data::Indirect, GL_DRAW_INDIRECT_BUFFER}})
        if (const auto at = command.find(kind);
            at && call.block(*at).has_value() == (boundBuffer(target) != 0))
            return false;
    std::set<std::pair<GLenum, GLuint>> given;
    for (std::size_t at = file.draw(draw).begin;
         at-- > 0 && file.calls()[at].id() == Id::sfVertexArray;)
        if (const Arguments array = file.calls()[at].arguments();
            array.get<GLint64>("byteCount") > 0)
            given.emplace(array.at(0), array.at(1));
    return std::ranges::all_of(
        readVertexArrays(replayer.device().features(), Arrays::Enabled),
        [&](const VertexArray& array) {
            return array.buffer != 0 || given.contains({array.array, array.index});
        });
}

} // namespace

bool replaysSoundly(Replayer& replayer, std::size_t end, protocol::Soundness wanted) {
    using protocol::Soundness;
    const auto isWarned = [&] {
        return wanted == Soundness::RaisesNoError && !replayer.warnings().certain.all().empty();
    };
    const CaptureFile& file = replayer.file();
    for (std::uint32_t draw = 1;
         wanted != Soundness::Any && draw <= file.drawCount() && file.draw(draw).begin < end;
         ++draw) {
        replayer.seekBefore(draw);
        if (isWarned() || !readsOwnMemory(replayer, draw))
            return false;
    }
    replayer.seek(end);
    return !isWarned();
}

} // namespace stillframe::gl
