#include "client/models/pipeline_facts.h"

#include "client/connection/request.h"

#include <QRegularExpression>

namespace stillframe::client::models {
namespace {

using protocol::Property;
using protocol::Section;

// Such as cullMode, in "raster.cullMode"; or GL_SCISSOR_BOX, in "GL_SCISSOR_BOX[0]".
bool hasPart(const std::string& path, const std::string& name) {
    static const QRegularExpression separator(R"([.\[])");
    return path == name || toQt(path).split(separator).contains(toQt(name));
}

connection::Rows membersOf(const protocol::Stage& stage, const std::string& block) {
    static const QRegularExpression element(R"(^([^\[]*)\[(\d{1,6})\](.*)$)");
    connection::Rows rows;
    connection::Rows list{
        .columns = {QObject::tr("Member"), QObject::tr("Type"), QObject::tr("Value")}};
    for (const Property& member : stage.properties) {
        if (member.section != Section::Constants || member.group != block)
            continue;
        list.cells.push_back({toQt(member.name), toQt(member.type), toQt(member.value)});
        const auto match = element.match(toQt(member.name));
        if (!match.hasMatch()) {
            rows.notes << toQt(member.name + " = " + member.value + '.');
            continue;
        }
        const QString column = match.captured(1) + "[]" + match.captured(3);
        if (!rows.columns.contains(column))
            rows.columns << column;
        const std::size_t row = match.captured(2).toUInt();
        rows.cells.resize(std::max(rows.cells.size(), row + 1));
        rows.cells[row].resize(rows.columns.size());
        rows.cells[row][rows.columns.indexOf(column)] = toQt(member.value);
    }
    // A note is too short for many members, and those of a few arrays do no harm in a list.
    constexpr qsizetype mostInNote = 4;
    if (rows.cells.empty() || rows.notes.size() > mostInNote)
        rows = std::move(list);
    rows.total = std::ssize(rows.cells);
    return rows;
}

} // namespace

const protocol::Finding* findingAbout(const std::vector<protocol::Finding>& findings, int draw,
                                      const Property& property) {
    for (auto finding =
             std::ranges::lower_bound(findings, std::uint32_t(draw), {}, &protocol::Finding::draw);
         finding != findings.end() && int(finding->draw) == draw; ++finding)
        for (const protocol::FaultedValue& value : finding->values)
            if (value.group.empty() ? hasPart(property.name, value.name)
                                    : value.group == property.group && value.name == property.name)
                return &*finding;
    return nullptr;
}

QString setterOf(const protocol::Stage& stage, const Property& property) {
    using connection::withArgument;
    if (property.section == Section::Constants)
        return withArgument("SetUniform", "name", toQt(property.name));
    if (property.section == Section::State)
        return withArgument("SetState", "name", toQt(property.name));
    if (stage.id == protocol::StageId::IA && property.name == "stride")
        return withArgument("SetState", "name", toQt("stride[" + property.group + ']'));
    // Sampling state is named with its unit.
    for (const Property& other : stage.properties) {
        if (other.group == property.group && other.name == "unit" && namesState(property))
            return withArgument("SetState", "name", toQt(property.name + '[' + other.value + ']'));
    }
    return {};
}

std::string Binding::valueOf(std::string_view name) const {
    const auto found = std::ranges::find(values, name, &Property::name);
    return found == values.end() ? "" : found->value;
}

std::vector<Binding> bindingsOf(const protocol::Stage& stage) {
    std::vector<Binding> bindings;
    for (const Property& property : stage.properties) {
        if (property.section != Section::Textures && property.section != Section::Buffers)
            continue;
        if (bindings.empty() || bindings.back().slot != property.group ||
            bindings.back().section != property.section)
            bindings.push_back({stage.id, property.section, property.group});
        bindings.back().values.push_back(property);
    }
    return bindings;
}

connection::Rows declaredRows(const protocol::TitledPipeline& pipeline, const std::string& buffer) {
    for (const protocol::Stage& stage : pipeline.stages)
        for (const Binding& binding : bindingsOf(stage))
            if (binding.valueOf("resource") == buffer)
                if (connection::Rows rows = membersOf(stage, binding.slot); rows.total != 0)
                    return rows;
    return {};
}

} // namespace stillframe::client::models
