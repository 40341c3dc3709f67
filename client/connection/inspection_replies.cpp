#include "client/connection/inspection_replies.h"

#include "client/connection/xml_reply.h"

#include <algorithm>

namespace stillframe::client::connection {
namespace {

std::optional<QString> optionalAttribute(pugi::xml_node element, const char* name) {
    return element.attribute(name) ? std::optional(attributeOf(element, name)) : std::nullopt;
}

void readValues(pugi::xml_node parent, const QString& section, const QString& group, Stage& stage) {
    for (const pugi::xml_node value : parent.children("Value"))
        stage.properties.push_back({section, group, attributeOf(value, "name"), value.child_value(),
                                    attributeOf(value, "type"), optionalAttribute(value, "default"),
                                    optionalAttribute(value, "previous")});
}

void readSection(pugi::xml_node parent, const QString& section, Stage& stage) {
    readValues(parent, section, {}, stage);
    for (const pugi::xml_node group : parent.children("Group"))
        readValues(group, section, attributeOf(group, "name"), stage);
}

Stage readStage(pugi::xml_node element) {
    Stage stage{attributeOf(element, "name"), attributeOf(element, "title"),
                element.attribute("used").as_bool(), attributeOf(element, "program")};
    for (const pugi::xml_node shader : element.children("Shader")) {
        stage.language = attributeOf(shader, "language");
        stage.replaced |= shader.attribute("replaced").as_bool();
        stage.sources << textsOf(shader, "Source");
        stage.log += shader.child_value("Log");
    }
    stage.log += element.child_value("LinkLog");
    stage.noSource = element.child_value("NoSource");
    for (const char* section : {"Textures", "Buffers", "Constants", "State"})
        readSection(element.child(section), section, stage);
    readSection(element, {}, stage); // a stage's own page holds just one section
    return stage;
}

// Reads numbers that stand apart by spaces, until something else comes.
template <typename Number>
std::vector<Number> numbersIn(std::string_view text) {
    std::vector<Number> numbers;
    while (!text.empty()) {
        text.remove_prefix(text.starts_with(' ') ? 1 : 0);
        Number number{};
        const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
        if (end == text.begin())
            break;
        numbers.push_back(number);
        text.remove_prefix(end - text.begin());
    }
    return numbers;
}

void addPrimitive(Shape& shape, const std::vector<int>& corners) {
    const auto missing = [&](int corner) {
        return corner < 1 || corner > std::ssize(shape.points);
    };
    if (corners.empty() || std::ranges::any_of(corners, missing))
        throw std::runtime_error("a primitive has a corner that is not listed");
    shape.primitives.push_back(
        {corners.front() - 1, corners[corners.size() > 1 ? 1 : 0] - 1, corners.back() - 1});
}

} // namespace

Pipeline readPipeline(const QByteArray& xml) {
    const XmlReply reply(xml);
    reply.required("Stage");
    Pipeline pipeline{{}, textsOf(reply.root(), "Note")};
    for (const pugi::xml_node stage : reply.root().children("Stage"))
        pipeline.stages.push_back(readStage(stage));
    return pipeline;
}

std::vector<Resource> readResources(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<Resource> resources;
    for (const pugi::xml_node one : reply.root().children("Resource")) {
        const auto count = [&](const char* tag) { return one.child(tag).text().as_int(); };
        resources.push_back({attributeOf(one, "id"),
                             attributeOf(one, "kind"),
                             one.child_value("Label"),
                             one.child_value("Format"),
                             {count("Width"), count("Height")},
                             count("Layers"),
                             count("Mips"),
                             count("Samples"),
                             one.child("Bytes").text().as_llong(),
                             numbersIn<int>(one.child_value("ReadBy")),
                             numbersIn<int>(one.child_value("WrittenBy")),
                             bool(one.child("LeftOut"))});
    }
    return resources;
}

Rows readRows(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node firstRow = reply.root().child("Row");
    Rows rows{{},
              {},
              firstRow.attribute("number").as_llong(),
              reply.required("TotalRows").text().as_llong(),
              textsOf(reply.root(), "Note")};
    for (const pugi::xml_node value : firstRow.children("Value"))
        rows.columns << attributeOf(value, "name");
    for (const pugi::xml_node row : reply.root().children("Row"))
        rows.cells.push_back(textsOf(row, "Value"));
    return rows;
}

Shape readShape(const QByteArray& obj) {
    Shape shape;
    for (std::string_view rest(obj.constData(), obj.size()); !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.starts_with("v ")) {
            std::vector<float> at = numbersIn<float>(line.substr(1));
            at.resize(3);
            shape.points.emplace_back(at[0], at[1], at[2]);
        } else if (line.find_first_of("plf") == 0) {
            addPrimitive(shape, numbersIn<int>(line.substr(1)));
        }
    }
    return shape;
}

} // namespace stillframe::client::connection
