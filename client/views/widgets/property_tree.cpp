#include "client/views/widgets/property_tree.h"

#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace stillframe::client::views {
namespace {

using protocol::Property;
using protocol::Section;

constexpr int cellRole = Qt::UserRole;
constexpr int numbersRole = Qt::UserRole + 1; // of a matrix

// A matrix's numbers stand in a grid, with a line for each of its columns.
class MatrixDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto lines = index.data(numbersRole).value<QList<QStringList>>();
        if (lines.empty())
            return QStyledItemDelegate::sizeHint(option, index);
        return {int(lines[0].size()) * cellWidth(option),
                int(lines.size()) * option.fontMetrics.height() + 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const auto lines = index.data(numbersRole).value<QList<QStringList>>();
        QStyleOptionViewItem ground = option;
        initStyleOption(&ground, index);
        if (lines.empty())
            return QStyledItemDelegate::paint(painter, option, index);
        ground.text.clear();
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &ground, painter,
                                            option.widget);
        painter->save();
        painter->setClipRect(option.rect);
        painter->setPen(option.state.testFlag(QStyle::State_Selected) ? QColor(Qt::white)
                                                                      : colourOf(Tone::Plain));
        const QSize cell(cellWidth(option), option.fontMetrics.height());
        for (int line = 0; line < lines.size(); ++line)
            for (int at = 0; at < lines[line].size(); ++at)
                painter->drawText(QRect(option.rect.topLeft() +
                                            QPoint(at * cell.width(), 2 + line * cell.height()),
                                        cell),
                                  Qt::AlignRight, lines[line][at]);
        painter->restore();
    }

private:
    static int cellWidth(const QStyleOptionViewItem& option) {
        return option.fontMetrics.horizontalAdvance(" -0.0000000");
    }
};

// Empty unless it is a matrix. The tool tip has all the digits.
QList<QStringList> gridOf(const Property& property) {
    static const QRegularExpression shape(R"(^d?mat\dx(\d)$)");
    QStringList numbers = toQt(property.value).split(", ");
    const auto match = shape.match(toQt(property.type));
    const qsizetype usual = numbers.size() == 9 ? 3 : 4;
    const qsizetype perLine = match.hasMatch() ? std::max(match.captured(1).toInt(), 1) : usual;
    QList<QStringList> lines;
    if (numbers.size() < 6 || numbers.size() > 16 || numbers.size() % perLine != 0)
        return lines;
    for (QString& number : numbers)
        if (const auto value = models::typedNumber(number); value && number.contains('.'))
            number = QString::number(*value, 'g', std::abs(*value) < 0.01 ? 3 : 6);
    for (qsizetype at = 0; at < numbers.size(); at += perLine)
        lines << numbers.mid(at, perLine);
    return lines;
}

// Uniforms come first, and in each section the values that stand alone.
std::vector<Property> inShownOrder(std::vector<Property> properties) {
    std::erase_if(properties, [](const Property& one) {
        return one.section != Section::Constants && one.section != Section::State;
    });
    std::ranges::stable_sort(properties, {}, [](const Property& one) {
        return std::pair(one.section == Section::State, !one.group.empty());
    });
    return properties;
}

QString titleOf(Section section) {
    return section == Section::Constants ? QObject::tr("Uniforms")
                                         : toQt(protocol::sectionNames.at(std::size_t(section)));
}

QTreeWidgetItem* newHeading(QTreeWidgetItem& parent, const QString& text, bool bold) {
    auto* heading = new QTreeWidgetItem(&parent, {text});
    QFont font;
    font.setBold(bold);
    heading->setFont(0, font);
    heading->setFirstColumnSpanned(true);
    return heading;
}

} // namespace

PropertyTree::PropertyTree(const char* name, models::Session& session) : m_session(session) {
    setObjectName(name);
    setHeaderLabels({tr("Name"), tr("Value"), tr("Note")});
    setIndentation(14);
    setAllColumnsShowFocus(true);
    setVerticalScrollMode(ScrollPerPixel);
    header()->setResizeContentsPrecision(150);
    setItemDelegateForColumn(Value, new MatrixDelegate(this));
    const auto activate = [this](const QTreeWidgetItem* item, bool onlyLinks) {
        if (const QVariant position = item->data(Name, cellRole); position.isValid())
            if (const ValueCell cell = m_cells.at(position.toInt()); cell.isResource || !onlyLinks)
                cell.activate(*this, m_session);
    };
    connect(this, &QTreeWidget::itemActivated, this,
            [=](const QTreeWidgetItem* item) { activate(item, false); });
    connect(this, &QTreeWidget::itemClicked, this,
            [=](const QTreeWidgetItem* item) { activate(item, true); });
}

int PropertyTree::showStages(int draw, const std::vector<protocol::TitledStage>& stages,
                             const Wanted& wanted) {
    constexpr int mostValues = 1500;
    m_draw = draw;
    const int place = verticalScrollBar()->value();
    clear();
    m_cells.clear();
    int count = 0;
    for (const protocol::TitledStage& stage : stages) {
        QTreeWidgetItem* heading = nullptr;
        QTreeWidgetItem* group = nullptr;
        for (const Property& property : inShownOrder(stage.properties)) {
            if (!wanted(property) || ++count > mostValues)
                continue;
            const QString title = stages.size() > 1 ? toQt(stage.title) : titleOf(property.section);
            const QString groupName = toQt(property.group);
            if (!heading || heading->text(Name) != title) {
                heading = newHeading(*invisibleRootItem(), title, true);
                group = nullptr;
            }
            if (!groupName.isEmpty() && (!group || group->text(Name) != groupName))
                group = newHeading(*heading, groupName, false);
            addValue(groupName.isEmpty() ? *heading : *group, stage, property);
        }
    }
    if (count > mostValues)
        newHeading(*invisibleRootItem(),
                   tr("%L1 more. Type in the filter to find them.").arg(count - mostValues), true);
    expandAll();
    setColumnWidth(Name,
                   std::clamp(sizeHintForColumn(Name) + 12, 120, std::max(120, width() * 4 / 10)));
    setColumnWidth(Value, std::clamp(sizeHintForColumn(Value) + 12, 120,
                                     std::max(120, width() - columnWidth(Name) - 130)));
    verticalScrollBar()->setValue(place);
    for (QTreeWidgetItemIterator item(this); *item != nullptr; ++item)
        if (const QVariant at = (*item)->data(Name, cellRole);
            at.isValid() && m_cells[at.toInt()].isFaulted)
            scrollToItem(*item);
    return count;
}

void PropertyTree::addValue(QTreeWidgetItem& parent, const protocol::Stage& stage,
                            const Property& property) {
    const ValueCell& cell = m_cells.emplace_back(m_session, m_draw, stage, property);
    auto* item = new QTreeWidgetItem(&parent, {cell.name, cell.text, cell.note});
    item->setData(Name, cellRole, int(m_cells.size() - 1));
    item->setData(Value, Qt::ForegroundRole, cell.foreground);
    if (const QList<QStringList> grid = gridOf(property); !grid.empty())
        item->setData(Value, numbersRole, QVariant::fromValue(grid));
    item->setForeground(Note, colourOf(cell.isFaulted ? Tone::Bad : Tone::Dim));
    for (const int column : {Name, Value, Note}) {
        item->setToolTip(column, cell.toolTip);
        item->setData(column, Qt::BackgroundRole, cell.background);
    }
}

} // namespace stillframe::client::views
