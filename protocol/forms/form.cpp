#include "protocol/forms/form.h"

#include <sstream>
#include <stdexcept>

namespace stillframe::protocol {
namespace {

// Descriptions recurse, and so would overflow the stack on a reply that nests without end.
bool nestsTooDeeply(pugi::xml_document& document) {
    struct Walker : pugi::xml_tree_walker {
        bool for_each(pugi::xml_node& /*node*/) override { return depth() < 256; }
    } walker;
    return !document.traverse(walker);
}

[[noreturn]] void failWithout(const char* tag) {
    throw std::runtime_error(std::string("it has no ") + tag + " element");
}

} // namespace

Form Form::attribute(const char* name, const Field& field) const {
    if (reading()) {
        if (const pugi::xml_attribute found = m_node.attribute(name))
            field.set(found.value());
    } else if (const Field::Text text = field.get()) {
        Element(m_node).attribute(name, *text);
    }
    return *this;
}

Form Form::text(const Field& field) const {
    if (reading()) {
        if (exists())
            field.set(m_node.child_value());
    } else if (const Field::Text text = field.get()) {
        Element(m_node).text(*text);
    }
    return *this;
}

Form Form::element(std::string_view tag, const Field& field) const {
    if (reading())
        child(tag).text(field);
    else if (const Field::Text text = field.get())
        Element(m_node).add(tag, *text);
    return *this;
}

Form Form::elements(std::string_view tag, std::vector<std::string>& texts) const {
    return each(tag, texts, [](Form one, std::string& text) { one.text(text); });
}

Form Form::child(std::string_view tag) const {
    if (reading())
        return {m_node.child(validTag(tag).c_str()), m_direction};
    return Element(m_node).add(tag);
}

Form Form::childIf(bool written, std::string_view tag) const {
    return written || reading() ? child(tag) : Form({}, m_direction);
}

Form Form::childNamed(const char* tag, const char* name) const {
    if (reading())
        return {m_node.find_child_by_attribute(tag, "name", name), m_direction};
    return Element(m_node).add(tag).attribute("name", name);
}

Form Form::required(const char* tag) const {
    const Form found = child(tag);
    if (reading() && !found.exists())
        failWithout(tag);
    return found;
}

std::vector<Form> Form::children(std::string_view tag) const {
    std::vector<Form> found;
    for (const pugi::xml_node one : m_node.children()) {
        if (one.type() == pugi::node_element && (tag.empty() || tag == one.name()))
            found.emplace_back(one, m_direction);
    }
    return found;
}

ParsedReply::ParsedReply(std::string_view xml, const char* rootTag) {
    const pugi::xml_parse_result parsed = m_document.load_buffer(
        xml.data(), xml.size(), pugi::parse_default | pugi::parse_embed_pcdata);
    if (!parsed)
        throw std::runtime_error(std::string("it is not XML (") + parsed.description() + ")");
    if (nestsTooDeeply(m_document))
        throw std::runtime_error("it nests more than 256 elements deep");
    m_root = m_document.child(rootTag);
    if (!m_root)
        failWithout(rootTag);
}

std::string indentedXml(std::string_view xml) {
    pugi::xml_document document;
    if (!xml.starts_with('<') || !document.load_buffer(xml.data(), xml.size()) ||
        nestsTooDeeply(document))
        return {};
    std::ostringstream text;
    document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

} // namespace stillframe::protocol
