#include "client/connection/debugging_replies.h"

#include "client/connection/xml_reply.h"

namespace stillframe::client::connection {
namespace {

PixelValue valueOf(pugi::xml_node element) {
    PixelValue value{{}, attributeOf(element, "depth"), attributeOf(element, "stencil")};
    for (const char* channel : {"r", "g", "b", "a"}) {
        if (element.attribute(channel))
            value.colour << attributeOf(element, channel);
    }
    return value;
}

} // namespace

PixelValue readPixel(const QByteArray& xml) {
    const XmlReply reply(xml);
    return valueOf(reply.required(reply.root().child("Texel") ? "Texel" : "Pixel"));
}

PixelHistory readPixelHistory(const QByteArray& xml) {
    const XmlReply reply(xml);
    PixelHistory history{reply.required("Target").child_value()};
    for (const pugi::xml_node one : reply.root().children("Event")) {
        PixelEvent event{one.attribute("draw").as_int(),
                         attributeOf(one, "call"),
                         attributeOf(one, "result"),
                         valueOf(one.child("Before")),
                         valueOf(one.child("Output")),
                         valueOf(one.child("After")),
                         {},
                         textsOf(one, "Warning"),
                         attributeOf(one, "when"),
                         valueOf(one.child("SecondOutput"))};
        for (const pugi::xml_node fragment : one.children("Fragment"))
            event.fragments.push_back(
                {attributeOf(fragment, "result"), attributeOf(fragment, "primitive"),
                 attributeOf(fragment, "face"), valueOf(fragment.child("Output"))});
        history.events.push_back(std::move(event));
    }
    return history;
}

std::vector<Finding> readAdvice(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<Finding> findings;
    for (const pugi::xml_node one : reply.root().children("Finding"))
        findings.push_back({one.attribute("draw").as_int(), attributeOf(one, "severity"),
                            one.child_value(), one.attribute("group").as_int()});
    return findings;
}

std::vector<Finding> readDriverMessages(const QByteArray& xml) {
    const XmlReply reply(xml);
    std::vector<Finding> findings;
    for (const pugi::xml_node call : reply.root().children("Call")) {
        for (const QString& message : textsOf(call, "Message"))
            findings.push_back({call.attribute("draw").as_int(), "driver",
                                message + '\n' + call.child_value("Text")});
    }
    return findings;
}

QStringList readCallStack(const QByteArray& xml) {
    return textsOf(XmlReply(xml).required("Call"), "Frame");
}

} // namespace stillframe::client::connection
