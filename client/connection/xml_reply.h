// A parsed reply, for the readers in this folder. Any thread.
#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>
#include <charconv>
#include <cmath> // NAN
#include <pugixml.hpp>
#include <stdexcept>
#include <string_view>

namespace stillframe::client::connection {

// Readers recurse, and so would overflow the stack on a reply that nests without end.
inline bool nestsTooDeeply(pugi::xml_document& document) {
    struct Walker : pugi::xml_tree_walker {
        bool for_each(pugi::xml_node& /*node*/) override { return depth() < 256; }
    } walker;
    return !document.traverse(walker);
}

class XmlReply {
public:
    explicit XmlReply(const QByteArray& xml, const char* rootTag = "XML") {
        const pugi::xml_parse_result parsed = m_document.load_buffer(
            xml.constData(), xml.size(), pugi::parse_default | pugi::parse_embed_pcdata);
        if (!parsed)
            throw std::runtime_error(std::string("it is not XML (") + parsed.description() + ")");
        if (nestsTooDeeply(m_document))
            throw std::runtime_error("it nests more than 256 elements deep");
        m_root = requiredIn(m_document, rootTag);
    }

    pugi::xml_node root() const { return m_root; }
    pugi::xml_node required(const char* tag) const { return requiredIn(m_root, tag); }

private:
    static pugi::xml_node requiredIn(pugi::xml_node parent, const char* tag) {
        const pugi::xml_node child = parent.child(tag);
        if (!child)
            throw std::runtime_error(std::string("it has no ") + tag + " element");
        return child;
    }

    pugi::xml_document m_document;
    pugi::xml_node m_root;
};

// NaN if it is none. pugixml's own conversion follows the locale, and may expect a decimal comma.
inline double numberIn(std::string_view text) {
    double value = NAN;
    std::from_chars(text.begin(), text.end(), value);
    return value;
}

inline QString attributeOf(pugi::xml_node element, const char* name) {
    return element.attribute(name).value();
}

inline QStringList textsOf(pugi::xml_node parent, const char* tag) {
    QStringList texts;
    for (const pugi::xml_node child : parent.children(tag))
        texts << child.child_value();
    return texts;
}

} // namespace stillframe::client::connection
