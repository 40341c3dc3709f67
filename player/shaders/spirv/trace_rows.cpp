#include "player/shaders/spirv/trace_rows.h"

namespace stillframe::spirv {

using namespace spv;

RowKeeper::RowKeeper(Editor& editor, std::uint32_t width, std::uint32_t firstWord,
                     std::uint32_t room)
    : m_editor(editor), m_kept(editor.variable(StorageClassPrivate, editor.uintType())),
      m_row(editor.variable(StorageClassPrivate, editor.uintType())),
      m_passed(editor.variable(StorageClassPrivate, editor.uintType())) {
    while (m_cells.size() < width)
        m_cells.push_back(editor.variable(StorageClassPrivate, editor.uintType()));
    m_store = editor.function({}, [&](const Words&) {
        // An invocation that is not wanted comes to the greatest number.
        const Id run = editor.number(OpISub, load(m_kept), editor.word(1));
        editor.when(editor.truth(OpULessThan, {run, editor.word(room / (width + 1))}), [&] {
            const Id first = editor.number(OpIMul, run, editor.word(width + 1));
            for (std::uint32_t at = 0; at <= width; ++at)
                editor.storeWord(editor.number(OpIAdd, first, editor.word(firstWord + at)),
                                 load(at < width ? m_cells[at] : m_row));
        });
        store(m_kept, editor.word(0));
    });
}

void RowKeeper::beginRun(Id run) {
    store(m_kept, m_editor.number(OpIAdd, run, m_editor.word(1)));
    store(m_passed, m_editor.word(std::uint32_t(m_cells.size())));
}

Id RowKeeper::advance(Id rows) {
    const Id row = m_editor.number(OpIAdd, load(m_row), rows);
    store(m_row, row);
    return m_editor.truth(OpIEqual, {row, load(m_kept)});
}

void RowKeeper::keep(const Words& words, bool implied) {
    const auto put = [&](Id word) {
        store(m_cells[m_next], m_editor.choose(m_here, word, load(m_cells[m_next])));
        m_next = (m_next + 1) % m_cells.size();
    };
    shapes.push_back({std::uint32_t(words.size()), implied});
    if (!implied) {
        const Id isPassed = m_editor.truth(OpULessThan, {m_editor.word(m_next), load(m_passed)});
        m_here = advance(m_editor.choose(isPassed, m_editor.word(1), m_editor.word(0)));
        put(m_editor.word(std::uint32_t(shapes.size())));
    }
    for (const Id word : words) {
        if (m_next == 0)
            m_here = advance(m_editor.word(1));
        put(word);
    }
    store(m_passed, m_editor.word(m_next != 0 ? m_next : std::uint32_t(m_cells.size())));
}

} // namespace stillframe::spirv
