#include "client/connection/frame_replies.h"

#include "client/connection/xml_reply.h"

#include <QAnyStringView>
#include <cmath>

namespace stillframe::client::connection {
namespace {

using Kind = OutlineNode::Kind;

// Neighbouring draws often have the same text, which then needs memory only once.
QString shared(QString& previous, const char* text) {
    if (previous != QAnyStringView(text))
        previous = text;
    return previous;
}

class OutlineReader {
public:
    explicit OutlineReader(Outline& outline) : m_outline(outline) {}

    void read(pugi::xml_node element, int parent, int depth) {
        constexpr int deepest = 256;
        if (depth > deepest)
            throw std::runtime_error("its groups nest too deeply");
        for (const pugi::xml_node child : element.children()) {
            const std::string_view tag = child.name();
            if (tag == "Draw") {
                m_newestDraw = child.attribute("index").as_int();
                m_outline.nodes.push_back({Kind::Draw,
                                           parent,
                                           m_newestDraw,
                                           m_newestDraw,
                                           {},
                                           shared(m_program, child.attribute("program").value())});
                m_outline.passesComplete &= element.name() == std::string_view("Pass");
            } else if (tag == "Pass" || tag == "Group" || tag == "Marker") {
                const Kind kind = tag == "Pass"    ? Kind::Pass
                                  : tag == "Group" ? Kind::Group
                                                   : Kind::Marker;
                m_outline.nodes.push_back(
                    {kind, parent, child.attribute("first").as_int(m_newestDraw + 1),
                     child.attribute("last").as_int(m_newestDraw), attributeOf(child, "name")});
                if (kind == Kind::Pass)
                    m_outline.passes.push_back(m_outline.nodes.back());
                read(child, static_cast<int>(m_outline.nodes.size()) - 1, depth + 1);
            }
        }
    }

private:
    Outline& m_outline;
    int m_newestDraw = 0;
    QString m_program;
};

} // namespace

std::vector<Draw> readDraws(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<Draw> draws;
    Draw previous;
    for (const pugi::xml_node draw : reply.root().children("drawcall"))
        draws.push_back({shared(previous.call, draw.child_value("call")),
                         shared(previous.parameters, draw.child_value("parameters")),
                         shared(previous.error, draw.child_value("error"))});
    return draws;
}

Outline readOutline(const QByteArray& xml) {
    const XmlReply reply(xml);
    Outline outline{.warnings = textsOf(reply.root(), "Warning")};
    OutlineReader(outline).read(reply.root(), -1, 0);
    return outline;
}

Fidelity readFidelity(const QByteArray& xml) {
    const XmlReply reply(xml);
    Fidelity fidelity{{},
                      reply.required("TotalPixels").text().as_llong(),
                      reply.root().child_value("ReplayDriver"),
                      textsOf(reply.root(), "Warning"),
                      textsOf(reply.root(), "DifferingResource"),
                      textsOf(reply.root(), "MissingResource")};
    if (const double differing = numberIn(reply.root().child_value("DifferingPixels"));
        std::isfinite(differing))
        fidelity.differingPixels = static_cast<qint64>(differing);
    return fidelity;
}

std::vector<ListedCapture> readCaptures(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<ListedCapture> captures;
    for (const pugi::xml_node one : reply.root().children("Capture"))
        captures.push_back({one.attribute("id").as_int(), one.attribute("frame").as_llong()});
    return captures;
}

std::vector<Change> readChanges(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<Change> changes;
    for (const pugi::xml_node one : reply.root().children("Experiment"))
        changes.push_back({one.attribute("id").as_int(), attributeOf(one, "kind"),
                           one.attribute("draw").as_int(), one.attribute("last").as_int(),
                           attributeOf(one, "name"), one.child_value()});
    return changes;
}

} // namespace stillframe::client::connection
