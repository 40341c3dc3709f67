// The pipeline as boxes and arrows. A stage that the draw does not use is grey, and one that
// differs from the draw before says in how many values. UI thread.
#pragma once

#include "client/models/pipeline_facts.h"

#include <QPaintEvent>
#include <QWidget>
#include <functional>

namespace stillframe::client::views {

class StageDiagram : public QWidget {
public:
    StageDiagram();

    void showStages(const std::vector<protocol::TitledStage>& stages, protocol::StageId shown);

    std::function<void(protocol::StageId)> chosen;

private:
    class Box;
    void paintEvent(QPaintEvent* event) override;

    std::vector<Box*> m_boxes;
};

} // namespace stillframe::client::views
