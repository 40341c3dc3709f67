#include "protocol/forms/xml.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace stillframe::protocol {
namespace {

std::string print(const pugi::xml_document& document, unsigned format) {
    std::ostringstream stream;
    document.print(stream, "", format | pugi::format_raw | pugi::format_attribute_single_quote);
    return std::move(stream).str();
}

} // namespace

std::string validTag(std::string_view wanted) {
    std::string tag(wanted);
    std::ranges::replace_if(
        tag, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    if (tag.empty() || std::isdigit(tag.front()) != 0)
        tag.insert(0, "_");
    return tag;
}

Element Element::add(std::string_view tag) {
    return Element(m_node.append_child(validTag(tag).c_str()));
}

Element Element::add(std::string_view tag, std::string_view text) {
    return add(tag).text(text);
}

Element Element::attribute(const char* name, std::string_view value) {
    m_node.append_attribute(name).set_value(base::printable(value).c_str());
    return *this;
}

Element Element::text(std::string_view text) {
    m_node.append_child(pugi::node_pcdata).set_value(base::printable(text).c_str());
    return *this;
}

std::string XmlDocument::str() const {
    return print(m_document, 0);
}

std::string XmlDocument::html() const {
    return "<!DOCTYPE html>" + print(m_document, pugi::format_no_empty_element_tags);
}

} // namespace stillframe::protocol
