// A debugger's variables. What was open stays open, and what has changed stands out. UI thread.
#pragma once

#include "client/connection/stepping.h"

#include <QTreeWidget>
#include <functional>

namespace stillframe::client::views {

class VariableTree : public QTreeWidget {
public:
    explicit VariableTree(const QString& name);

    void setVariables(const std::vector<connection::Variable>& variables);
    // That variable as a line of text, or else the one around it, or its parts. Empty if unknown.
    QString describe(const QString& expression);

    std::function<void(const QString& expression)> chosen; // by a double click

private:
    struct Earlier {
        QString value;
        bool open = false;
    };

    void add(QTreeWidgetItem* parent, const connection::Variable& variable,
             const QString& expression, const QMap<QString, Earlier>& earlier);
};

} // namespace stillframe::client::views
