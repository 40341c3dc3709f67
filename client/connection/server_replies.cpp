#include "client/connection/server_replies.h"

#include "client/connection/xml_reply.h"

#include <cmath>
#include <sstream>

namespace stillframe::client::connection {
namespace {

Command readCommand(pugi::xml_node element, int depth) {
    constexpr int deepest = 32;
    if (depth > deepest)
        throw std::runtime_error("its commands nest too deeply");
    Command command{attributeOf(element, "name"),
                    attributeOf(element, "url"),
                    attributeOf(element, "help"),
                    attributeOf(element, "arguments").split(' ', Qt::SkipEmptyParts),
                    element.attribute("editable").as_bool(),
                    element.attribute("setting").as_bool(),
                    element.attribute("body").as_bool()};
    for (const pugi::xml_node child : element.children())
        command.children.push_back(readCommand(child, depth + 1));
    return command;
}

} // namespace

std::vector<Process> readProcesses(const QByteArray& xml) {
    const XmlReply reply(xml, "ProcessList");
    std::vector<Process> processes;
    for (const pugi::xml_node process : reply.root().children("Process")) {
        for (const pugi::xml_node api : process.children("API")) {
            if (api.attribute("partOf"))
                continue; // another name for one that is listed
            const std::string_view state =
                api.attribute("state").as_string(process.child_value("State"));
            processes.push_back(
                {process.child_value("Name"), process.child("PID").text().as_llong(),
                 api.child_value(),
                 QString(process.child_value("Path")) + ' ' + process.child_value("Args"),
                 api.attribute("attached").as_bool() && state != "file", state == "held",
                 state == "file",
                 api.attribute("capturedFrame")
                     .as_llong(process.child("CapturedFrame").text().as_llong())});
        }
    }
    return processes;
}

double readSpeed(const QByteArray& xml) {
    const double speed = numberIn(XmlReply(xml).required("speed").child_value());
    if (!std::isfinite(speed))
        throw std::runtime_error("its speed is no number");
    return speed;
}

Command readCommandTree(const QByteArray& xml) {
    return readCommand(XmlReply(xml).required("CommandTree"), 0);
}

QImage readPicture(const QByteArray& png) {
    QImage image = QImage::fromData(png, "PNG");
    if (image.isNull())
        throw std::runtime_error("it is not a PNG image that fits in memory");
    // A window shows its colours whatever their alpha, and so must its picture.
    return std::move(image).convertToFormat(QImage::Format_RGB32);
}

QString indentedXml(const QByteArray& xml) {
    pugi::xml_document document;
    if (!xml.startsWith('<') || !document.load_buffer(xml.constData(), xml.size()) ||
        nestsTooDeeply(document))
        return {};
    std::ostringstream text;
    document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
    return QString::fromStdString(text.str());
}

} // namespace stillframe::client::connection
