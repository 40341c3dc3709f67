// The code by which a trace is taken row by row (trace/rows.h). Any thread.
#pragma once

#include "player/shaders/spirv/editor.h"
#include "player/shaders/trace/rows.h"

namespace stillframe::spirv {

class RowKeeper {
public:
    // The rows start at that word of the editor's buffer, which has room for so many.
    RowKeeper(Editor& editor, std::uint32_t width, std::uint32_t firstWord, std::uint32_t room);

    // These write code. Runs count from 0.
    void beginRun(Id run);
    void keep(const Words& words, bool implied);
    void storeRow() { m_editor.call(m_store); }

    std::vector<tracing::ProbeShape> shapes; // of each `keep`, in turn

private:
    Id load(Id variable) { return m_editor.load(variable, m_editor.uintType()); }
    void store(Id variable, Id value) { m_editor.statement(spv::OpStore, {variable, value}); }
    Id advance(Id rows);

    Editor& m_editor;
    Words m_cells;
    Id m_kept;   // the row that this run keeps, from 1
    Id m_row;    // that has begun
    Id m_passed; // cells of it
    Id m_store = 0;
    Id m_here = 0; // whether that row is kept
    std::uint32_t m_next = 0;
};

} // namespace stillframe::spirv
