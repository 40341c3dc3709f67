#include "client/connection/shader_replies.h"

#include "client/connection/xml_reply.h"

#include <QObject>

namespace stillframe::client::connection {
namespace {

// The server names a member by its whole path, which starts with that of `whole`.
Variable variableOf(pugi::xml_node element, const QString& whole = {}) {
    const QString path = attributeOf(element, "name");
    const QString own = path.mid(whole.size());
    Variable variable{own.startsWith('.') ? own.mid(1) : own, attributeOf(element, "type"),
                      attributeOf(element, "value")};
    for (const pugi::xml_node member : element.children("Variable"))
        variable.members.push_back(variableOf(member, path));
    return variable;
}

std::vector<Variable> variablesOf(pugi::xml_node parent) {
    std::vector<Variable> variables;
    for (const pugi::xml_node one : parent.children("Variable"))
        variables.push_back(variableOf(one));
    return variables;
}

ShaderStep stepOf(pugi::xml_node element) {
    ShaderStep step{attributeOf(element, "kind"),        element.attribute("source").as_int(),
                    element.attribute("line").as_int(),  attributeOf(element, "function"),
                    element.attribute("depth").as_int(), element.attribute("caller").as_int(-1)};
    for (const pugi::xml_node one : element.children("Variable"))
        step.writes.push_back({variableOf(one), one.attribute("local").as_int()});
    for (const QString& local : attributeOf(element, "forgets").split(' ', Qt::SkipEmptyParts))
        step.forgotten.push_back(local.toInt());
    return step;
}

} // namespace

ShaderTrace readShaderTrace(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node root = reply.root();
    const pugi::xml_node summary = reply.required("Trace");
    ShaderTrace trace{.ending = attributeOf(summary, "end"),
                      .check = attributeOf(reply.required("Check"), "result"),
                      .warnings = textsOf(root, "Warning"),
                      .sources = textsOf(root, "Source"),
                      .fragment = summary.attribute("fragment").as_int(),
                      .sample = summary.attribute("sample").as_int(),
                      .samples = summary.attribute("samples").as_int(),
                      .inputs = variablesOf(root.child("Inputs")),
                      .uniforms = variablesOf(root.child("Uniforms")),
                      .outputs = variablesOf(root.child("Outputs")),
                      .notFiniteStep = root.child("NotFinite").attribute("step").as_int(-1),
                      .notFiniteName = attributeOf(root.child("NotFinite"), "name")};
    for (const pugi::xml_node one : root.children("Fragment"))
        trace.fragments.push_back({attributeOf(one, "result"), attributeOf(one, "primitive")});
    for (const pugi::xml_node one : root.children("Step")) {
        ShaderStep step = stepOf(one);
        if (step.caller >= std::ssize(trace.steps) || step.source < 0 ||
            step.source >= trace.sources.size())
            throw std::runtime_error("a step names a caller or a source that is not there");
        trace.steps.push_back(std::move(step));
    }
    if (trace.notFiniteStep >= std::ssize(trace.steps))
        throw std::runtime_error("it names a step that is not there");
    return trace;
}

NotFiniteSearch readNotFiniteSearch(const QByteArray& xml) {
    using enum ShaderRun::Kind;
    const XmlReply reply(xml);
    NotFiniteSearch search{{}, textsOf(reply.root(), "Warning")};
    for (const pugi::xml_node one : reply.root().children("NotFinite")) {
        if (!search.example.numbers.isEmpty())
            break;
        if (one.attribute("x"))
            search.example = {Pixel, attributeOf(one, "x") + ',' + attributeOf(one, "y")};
        else if (one.attribute("vertex"))
            search.example = {Vertex, attributeOf(one, "vertex")};
        else if (one.attribute("invocation"))
            search.example = {Invocation, attributeOf(one, "invocation")};
        else
            search.warnings << QObject::tr("Line %1 of %2 makes one, in a run that has no number.")
                                   .arg(attributeOf(one, "line"), attributeOf(one, "stage"));
    }
    return search;
}

ShaderValues readShaderValues(const QByteArray& xml) {
    const XmlReply reply(xml);
    const pugi::xml_node all = reply.required("Values");
    QString summary =
        QObject::tr("%1 in %2 pixels").arg(attributeOf(all, "type"), attributeOf(all, "pixels"));
    if (all.attribute("min"))
        summary +=
            QObject::tr(", from %1 to %2").arg(attributeOf(all, "min"), attributeOf(all, "max"));
    if (all.attribute("notfinite").as_llong() != 0)
        summary += QObject::tr("; %1 are NaN or infinite").arg(attributeOf(all, "notfinite"));
    return {summary + '.', textsOf(reply.root(), "Warning")};
}

} // namespace stillframe::client::connection
