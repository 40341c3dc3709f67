// Fetches and shows a buffer's or a mesh's rows, a page at a time. UI thread.
#pragma once

#include "client/connection/request_lane.h"
#include "client/models/row_table.h"
#include "client/views/widgets/pane.h"

#include <QSpinBox>
#include <QTableView>

namespace stillframe::client::views {

class RowPages : public QWidget {
    Q_OBJECT

public:
    explicit RowPages(connection::RequestLane& lane);

    void showRows(const QString& path, bool keepPlace);
    void showRows(connection::Rows rows); // that need no fetching
    void chooseRow(int row);
    const connection::Rows& rows() const { return m_rows->rows(); }
    void forget() { m_pane->showNotice({tr("Reading…")}); }

    connection::Rows (*decode)(const QByteArray&) = connection::readRows;

signals:
    void rowChosen(int row); // -1 for none

private:
    void fetch();
    void take(connection::Rows rows);

    connection::RequestLane& m_lane;
    models::RowTable* m_rows = new models::RowTable;
    QString m_path;
    std::optional<int> m_rowToChoose; // once its page has come
    Pane* m_pane = new Pane;
    QTableView* m_table;
    QSpinBox* m_first;
    QLabel* m_count;
    QPushButton* m_previous;
    QPushButton* m_next;
};

} // namespace stillframe::client::views
