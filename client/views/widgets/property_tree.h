// The uniforms and states of some pipeline stages, with what the draw changed marked. A value can
// be changed in the replay, and a resource followed. UI thread.
#pragma once

#include "client/views/widgets/value_cell.h"

#include <QTreeWidget>

namespace stillframe::client::views {

class PropertyTree : public QTreeWidget {
public:
    using Wanted = std::function<bool(const protocol::Property&)>;

    PropertyTree(const char* name, models::Session& session);

    // One stage is grouped by section, and several by stage. Returns how many values it shows.
    int showStages(int draw, const std::vector<protocol::TitledStage>& stages,
                   const Wanted& wanted);

private:
    enum Column { Name, Value, Note };
    void addValue(QTreeWidgetItem& parent, const protocol::Stage& stage,
                  const protocol::Property& property);

    models::Session& m_session;
    int m_draw = 0;
    std::vector<ValueCell> m_cells;
};

} // namespace stillframe::client::views
