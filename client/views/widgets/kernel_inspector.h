// What a stopped work-item holds: its variables, one of them across its group, and memory. UI
// thread.
#pragma once

#include "client/connection/kernel_replies.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/row_pages.h"

#include <QTabWidget>
#include <QTreeWidget>

namespace stillframe::client::views {

class KernelInspector : public QTabWidget {
public:
    KernelInspector(connection::RequestLane& variablesLane, connection::RequestLane& acrossLane,
                    connection::RequestLane& memoryLane);

    void setMemories(const QStringList& names);
    // `routes` is the path of FD/. The frame is negative once the work-item has finished.
    void showMoment(const QString& routes, int frame);

    std::function<void(const QString& item)> itemChosen;

private:
    void refresh();
    void readVariables();
    void readAcross();
    void takeVariables(const std::vector<connection::KernelVariable>& variables);
    void addVariable(QTreeWidgetItem* parent, const connection::KernelVariable& variable,
                     const QString& expression,
                     const QMap<QString, std::pair<QString, bool>>& earlier);

    connection::RequestLane& m_variablesLane;
    connection::RequestLane& m_acrossLane;
    QString m_routes;
    int m_frame = -1;
    QLineEdit* m_watch =
        newFilter("kernelWatch", tr("An expression, such as a[i]; empty for all variables"));
    QTreeWidget* m_tree = named("kernelVariables", new QTreeWidget);
    Pane* m_treePane = new Pane;
    QLineEdit* m_acrossName = newFilter("acrossName", tr("A variable or an expression"));
    models::RowTable* m_acrossRows = new models::RowTable;
    QTableView* m_acrossTable = newTable("acrossGroup", m_acrossRows);
    Pane* m_acrossPane = new Pane;
    QComboBox* m_memory = newChoice("kernelMemory", {});
    RowPages* m_memoryRows;
};

} // namespace stillframe::client::views
