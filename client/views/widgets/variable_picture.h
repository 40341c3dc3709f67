// One variable of a fragment shader, as a picture over the whole draw. UI thread.
#pragma once

#include "client/connection/request_lane.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/image_canvas.h"
#include "client/views/widgets/pane.h"

namespace stillframe::client::views {

class VariablePicture : public QWidget {
public:
    VariablePicture(connection::RequestLane& pictureLane, connection::RequestLane& summaryLane);

    // `routes` is the path of FD/. Without a pixel, the shader is of another stage.
    void setDraw(const QString& routes, int draw, std::optional<QPoint> pixel);
    void showVariable(const QString& name, int source, int line);

    std::function<void(QPoint pixel)> picked;

private:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }
    void refresh();

    connection::RequestLane& m_pictureLane;
    connection::RequestLane& m_summaryLane;
    QString m_routes;
    int m_draw = 0;
    int m_source = 0;
    bool m_ofFragments = false;
    QLineEdit* m_name = newFilter("picturedName", tr("A variable"));
    QSpinBox* m_line = newCount("picturedLine", 999'999);
    QSpinBox* m_turn = newCount("picturedTurn", 999'999);
    QComboBox* m_range =
        newChoice("picturedRange",
                  {{tr("Its own range"), "auto"}, {tr("0 to 1"), "0,1"}, {tr("-1 to 1"), "-1,1"}});
    QLabel* m_summary = wrappedLabel("picturedSummary");
    ImageCanvas* m_canvas = new ImageCanvas;
    Pane* m_pane = new Pane;
};

} // namespace stillframe::client::views
