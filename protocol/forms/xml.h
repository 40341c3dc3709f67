// Builds XML in which any bytes stay text. A document is used by one thread at a time.
#pragma once

#include <concepts>
#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace stillframe::protocol {

// Some tags come from a driver, such as the names of its counters.
std::string validTag(std::string_view wanted);

// A handle to an element of an XmlDocument.
class Element {
public:
    explicit Element(pugi::xml_node node) : m_node(node) {}

    pugi::xml_node node() const { return m_node; }

    // Each returns the new child.
    Element add(std::string_view tag);
    Element add(std::string_view tag, std::string_view text);
    Element add(std::string_view tag, std::integral auto number) {
        return add(tag, std::to_string(number));
    }

    // Each returns this element.
    Element attribute(const char* name, std::string_view value);
    Element text(std::string_view text);

private:
    pugi::xml_node m_node;
};

class XmlDocument {
public:
    explicit XmlDocument(std::string_view rootTag) : m_root(Element(m_document).add(rootTag)) {}

    Element root() { return m_root; }
    // On one line and with single quotes, as PerfStudio's clients expect it.
    std::string str() const;
    std::string html() const;

private:
    pugi::xml_document m_document;
    Element m_root;
};

} // namespace stillframe::protocol
