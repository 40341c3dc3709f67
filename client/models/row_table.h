// One page of a buffer's or a mesh's rows. UI thread.
#pragma once

#include "client/connection/inspection_replies.h"

#include <QAbstractTableModel>

namespace stillframe::client::models {

class RowTable : public QAbstractTableModel {
public:
    void setRows(connection::Rows rows) {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }
    const connection::Rows& rows() const { return m_rows; }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.cells.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.columns.size());
    }
    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || role != Qt::DisplayRole)
            return {};
        return m_rows.cells[index.row()].value(index.column());
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole)
            return {};
        return orientation == Qt::Horizontal ? m_rows.columns.value(section)
                                             : QString::number(m_rows.first + section);
    }

private:
    connection::Rows m_rows;
};

} // namespace stillframe::client::models
