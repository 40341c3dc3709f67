#include "client/views/widgets/variable_tree.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"

#include <QHeaderView>
#include <QRegularExpression>
#include <QScrollBar>

namespace stillframe::client::views {
namespace {

enum Column { NameColumn, ValueColumn, TypeColumn };

QString expressionOf(const QTreeWidgetItem* row) {
    return row->data(NameColumn, Qt::UserRole).toString();
}

} // namespace

VariableTree::VariableTree(const QString& name) {
    setObjectName(name);
    setHeaderLabels({tr("Name"), tr("Value"), tr("Type")});
    wrapRows(*this);
    setExpandsOnDoubleClick(false);
    setIndentation(12);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(ValueColumn, QHeaderView::Stretch);
    setColumnWidth(NameColumn, 15 * fontMetrics().averageCharWidth());
    setColumnWidth(TypeColumn, 7 * fontMetrics().averageCharWidth());
    connect(this, &QTreeWidget::itemDoubleClicked, this, [this](const QTreeWidgetItem* row) {
        if (!row->isFirstColumnSpanned())
            chosen(expressionOf(row));
    });
}

void VariableTree::setVariables(const std::vector<connection::Variable>& variables) {
    QMap<QString, Earlier> earlier;
    for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row)
        earlier[expressionOf(*row)] = {(*row)->text(ValueColumn), (*row)->isExpanded()};
    const int scrolled = verticalScrollBar()->value();
    clear();
    for (const connection::Variable& variable : variables)
        add(invisibleRootItem(), variable, variable.name, earlier);
    resizeColumnToContents(NameColumn);
    setColumnWidth(NameColumn,
                   std::clamp(columnWidth(NameColumn), 15 * fontMetrics().averageCharWidth(),
                              std::max(width() * 2 / 5, 15 * fontMetrics().averageCharWidth())));
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
}

void VariableTree::add(QTreeWidgetItem* parent, const connection::Variable& variable,
                       const QString& expression, const QMap<QString, Earlier>& earlier) {
    const bool heading = variable.type.isEmpty() && variable.value.isEmpty();
    auto* row = new QTreeWidgetItem(parent, {variable.name, variable.value, variable.type});
    row->setData(NameColumn, Qt::UserRole, expression);
    row->setFirstColumnSpanned(heading);
    if (heading)
        row->setForeground(NameColumn, colourOf(Tone::Dim));
    else
        for (const Column column : {NameColumn, ValueColumn, TypeColumn})
            row->setToolTip(column, models::plainToolTip(row->text(column)));
    if (earlier.contains(expression) && earlier[expression].value != variable.value)
        row->setForeground(ValueColumn, colourOf(Tone::Accent));
    else if (variable.value.startsWith('<'))
        row->setForeground(ValueColumn, colourOf(Tone::Dim));
    for (const connection::Variable& member : variable.members)
        add(row, member, heading ? member.name : pathOf(expression, member), earlier);
    row->setExpanded(earlier.value(expression, {{}, heading}).open);
}

QString VariableTree::describe(const QString& expression) {
    static const QRegularExpression selector(R"([.\[])");
    for (QString wanted = expression; !wanted.isEmpty();
         wanted.truncate(wanted.lastIndexOf(selector))) {
        QStringList lines;
        for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row) {
            const QString path = expressionOf(*row);
            QString line = QString("%1 %2 = %3")
                               .arg((*row)->text(TypeColumn), path, (*row)->text(ValueColumn));
            if (path == wanted && !(*row)->isFirstColumnSpanned())
                return line;
            if (path.startsWith(wanted + '.') || path.startsWith(wanted + '['))
                lines << line;
        }
        if (!lines.empty())
            return lines.mid(0, 16).join('\n');
    }
    return {};
}

} // namespace stillframe::client::views
