// What a stopped work-item holds: its variables, one of them across its group, and memory. UI
// thread.
#pragma once

#include "client/connection/opencl/kernel_replies.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/row_pages.h"
#include "client/views/widgets/variable_tree.h"

#include <QTabWidget>

namespace stillframe::client::views {

class KernelInspector : public QTabWidget {
public:
    KernelInspector(connection::RequestLane& variablesLane, connection::RequestLane& acrossLane,
                    connection::RequestLane& memoryLane);

    void setMemories(const QStringList& names);
    // `routes` is the path of FD/. The frame is negative once the work-item has finished.
    void showMoment(const QString& routes, int frame);
    QString describe(const QString& expression); // empty unless the variables are up to date

    std::function<void(const QString& item)> itemChosen;

private:
    void refresh();
    void readMemory(bool keepPlace);
    void readVariables();
    void readAcross();

    connection::RequestLane& m_variablesLane;
    connection::RequestLane& m_acrossLane;
    QString m_routes;
    int m_frame = -1;
    QLineEdit* m_watch =
        newFilter("kernelWatch", tr("An expression, such as a[i]; empty for all variables"));
    VariableTree* m_tree = new VariableTree("kernelVariables");
    Pane* m_treePane = new Pane;
    QLineEdit* m_acrossName = newFilter("acrossName", tr("A variable or an expression"));
    models::RowTable* m_acrossRows = new models::RowTable;
    QTableView* m_acrossTable = newTable("acrossGroup", m_acrossRows);
    Pane* m_acrossPane = new Pane;
    QComboBox* m_memory = newChoice("kernelMemory", {});
    RowPages* m_memoryRows;
};

} // namespace stillframe::client::views
