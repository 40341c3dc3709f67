// A stage's textures, or its buffers and vertex arrays: a row for each, and a column for each
// fact. UI thread.
#pragma once

#include "client/views/widgets/value_cell.h"

#include <QTableWidget>

namespace stillframe::client::views {

class BindingTable : public QTableWidget {
public:
    using Wanted = std::function<bool(const protocol::Property&)>;

    BindingTable(const char* name, protocol::Section section, models::Session& session);

    // It has the rows and the columns in which any value is wanted. Returns how many rows.
    int showStage(int draw, const protocol::Stage& stage, const Wanted& wanted);

private:
    void activate(const QTableWidgetItem& item, bool onlyLinks);

    protocol::Section m_section;
    models::Session& m_session;
    std::vector<ValueCell> m_cells;
};

} // namespace stillframe::client::views
