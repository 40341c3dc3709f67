// The tree of draws and markers.
#include "client/models/captured_frame.h"
#include "client/views/frame_views.h"
#include "client/views/labels.h"

#include <QHeaderView>
#include <QTreeView>

namespace stillframe::client::views {
namespace {

using models::DrawTree;

class DrawList : public QTreeView {
public:
    explicit DrawList(models::CapturedFrame& frame) : m_frame(frame) {
        setModel(&frame.draws());
        setUniformRowHeights(true);
        setAllColumnsShowFocus(true);
        setIndentation(14);
        header()->moveSection(DrawTree::Number, 0);
        header()->setResizeContentsPrecision(200);
        connect(model(), &QAbstractItemModel::modelReset, this, &DrawList::layOut);
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &DrawList::follow);
        connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
            if (const auto rows = selectionModel()->selectedRows(); !rows.empty())
                m_frame.select(rows.front().data(models::drawRole).toInt());
        });
    }

    QSize sizeHint() const override { return {440, 400}; }

private:
    void layOut() {
        expandAll();
        const QString widest = QString("%1–%1  ").arg(m_frame.draws().drawCount());
        setColumnWidth(DrawTree::Number, std::max(fontMetrics().horizontalAdvance(widest),
                                                  header()->sectionSizeHint(DrawTree::Number)));
        setColumnWidth(DrawTree::Call, std::clamp(sizeHintForColumn(DrawTree::Call) + 8, 100, 260));
    }

    // A marker's row stays chosen when it stands for the selected draw.
    void follow() {
        const auto rows = selectionModel()->selectedRows();
        if (!rows.empty() && rows.front().data(models::drawRole) == m_frame.selected())
            return;
        clearSelection();
        setCurrentIndex(m_frame.draws().indexOfDraw(m_frame.selected()));
    }

    models::CapturedFrame& m_frame;
};

} // namespace

QWidget* newDrawList(models::CapturedFrame& frame) {
    return named("draws", new DrawList(frame));
}

} // namespace stillframe::client::views
