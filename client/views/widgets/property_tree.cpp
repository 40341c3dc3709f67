#include "client/views/widgets/property_tree.h"

#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace stillframe::client::views {
namespace {

using connection::withArgument;
using models::isChanged;
using protocol::Property;
using protocol::Section;

constexpr int resourceRole = Qt::UserRole;
constexpr int commandRole = Qt::UserRole + 1; // that sets the value, but for its last arguments
constexpr int valueRole = Qt::UserRole + 2;

// A matrix gets a line for each column.
QString inLines(const QString& value) {
    const QStringList numbers = value.split(", ");
    const qsizetype perLine = numbers.size() == 9 ? 3 : 4;
    if (numbers.size() < 8 || numbers.size() > 16)
        return value;
    QStringList lines;
    for (qsizetype at = 0; at < numbers.size(); at += perLine)
        lines << numbers.mid(at, perLine).join(", ");
    return lines.join('\n');
}

QString noteOn(const Property& property) {
    if (const QString before = toQt(property.previousValue.value_or("")); isChanged(property))
        return before.isEmpty() ? QObject::tr("new in this draw")
                                : QObject::tr("was %1").arg(before);
    if (property.defaultValue)
        return QObject::tr("default %1").arg(toQt(*property.defaultValue));
    return property.type == "resource" ? QString() : toQt(property.type);
}

// Empty for what only describes a binding.
QString setterOf(const protocol::Stage& stage, const Property& property) {
    if (property.section == Section::Constants)
        return withArgument("SetUniform", "name", toQt(property.name));
    if (property.section == Section::State)
        return withArgument("SetState", "name", toQt(property.name));
    // Sampling state is named with its unit.
    for (const Property& other : stage.properties) {
        if (other.group == property.group && other.name == "unit" && models::namesState(property))
            return withArgument("SetState", "name", toQt(property.name + '[' + other.value + ']'));
    }
    return {};
}

// What is bound comes first, and in each section the values that stand alone.
std::vector<Property> inShownOrder(std::vector<Property> properties) {
    std::ranges::stable_sort(properties, {}, [](const Property& property) {
        constexpr std::array order{Section::Textures, Section::Buffers, Section::Constants,
                                   Section::State};
        return std::pair(std::ranges::find(order, property.section) - order.begin(),
                         !property.group.empty());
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
    connect(this, &QTreeWidget::itemActivated, this,
            [this](const QTreeWidgetItem* item) { activate(*item); });
    connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
        if (column == Value && item->data(Name, resourceRole).isValid())
            activate(*item);
    });
}

int PropertyTree::showStages(int draw, const std::vector<protocol::TitledStage>& stages,
                             const Wanted& wanted) {
    constexpr int mostValues = 1500;
    m_draw = draw;
    const int place = verticalScrollBar()->value();
    clear();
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
    return count;
}

void PropertyTree::addValue(QTreeWidgetItem& parent, const protocol::Stage& stage,
                            const Property& property) {
    const QString note = noteOn(property);
    const QString name = toQt(property.name);
    const QString value = toQt(property.value);
    auto* item = new QTreeWidgetItem(&parent, {name, inLines(value), note});
    QString help;
    if (property.type == "resource") {
        QFont link;
        link.setUnderline(true);
        item->setFont(Value, link);
        item->setForeground(Value, colourOf(Tone::Accent));
        item->setData(Name, resourceRole, value);
        help = tr("Click to see it.");
    } else if (const QString setter = setterOf(stage, property); !setter.isEmpty()) {
        item->setData(Name, commandRole, setter);
        item->setData(Name, valueRole, value);
        help = tr("Double-click to try another value.");
    }
    item->setForeground(Note, colourOf(isChanged(property) ? Tone::Warning : Tone::Dim));
    const QString tip =
        models::plainToolTip(QStringList{name + " = " + value, note, help}.join('\n').trimmed());
    for (const int column : {Name, Value, Note}) {
        item->setToolTip(column, tip);
        if (isChanged(property))
            item->setBackground(column, washOf(Tone::Warning));
    }
}

void PropertyTree::activate(const QTreeWidgetItem& item) {
    if (const QVariant resource = item.data(Name, resourceRole); resource.isValid())
        return emit m_session.focus().resourceWanted(resource.toString());
    const QString setter = item.data(Name, commandRole).toString();
    if (setter.isEmpty() || !m_session.offers("FD/Experiments/SetState"))
        return;
    const QString question = tr("%1 in draw %2, in the replay only.\nPut commas between values, "
                                "and a point in a fraction.")
                                 .arg(item.text(Name), QString::number(m_draw));
    const auto set = [this, setter, draw = m_draw](const QString& value) {
        m_session.frame().experiment(
            connection::withArguments(setter, {{"draw", draw}, {"value", value.trimmed()}}));
    };
    QDialog* dialog = askForText(this, tr("Try another value"), models::plainToolTip(question),
                                 item.data(Name, valueRole).toString(), set);
    connect(&m_session.frame(), &models::CapturedFrame::captureChanged, dialog, &QDialog::reject);
}

} // namespace stillframe::client::views
