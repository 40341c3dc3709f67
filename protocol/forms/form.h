// Each reply is described once, by a function `describe(Form, Value&)` that says where each member
// lies in the XML. Run on a form that writes, it makes the reply and changes nothing; on one that
// reads, it fills the value. What a reply lacks keeps its default. Any thread.
#pragma once

#include "protocol/forms/field.h"
#include "protocol/forms/xml.h"

namespace stillframe::protocol {

// A handle to one element.
class Form {
public:
    enum class Direction { Write, Read };

    Form(pugi::xml_node node, Direction direction) : m_node(node), m_direction(direction) {}
    Form(Element element) : Form(element.node(), Direction::Write) {}

    bool reading() const { return m_direction == Direction::Read; }
    bool exists() const { return !m_node.empty(); }
    std::string_view tag() const { return m_node.name(); }

    // Each returns this form.
    Form attribute(const char* name, const Field& field) const;
    Form text(const Field& field) const;
    Form element(std::string_view tag, const Field& field) const; // one that holds only that text
    Form elements(std::string_view tag, std::vector<std::string>& texts) const;

    // Each adds a child, or finds the first with that tag; one that is missing reads as empty.
    Form child(std::string_view tag) const;
    Form childIf(bool written, std::string_view tag) const; // or else one that takes no writing
    Form childNamed(const char* tag, const char* name) const;
    Form required(const char* tag) const; // reading throws if it is missing

    // A child for each item, which `describeItem(Form, T&)` fills or reads.
    template <class T>
    Form each(std::string_view tag, std::vector<T>& items, const auto& describeItem) const {
        if (reading()) {
            for (const Form one : children(tag))
                describeItem(one, items.emplace_back());
        } else {
            for (T& item : items)
                describeItem(child(tag), item);
        }
        return *this;
    }

    // The same for items of several tags. Reading takes every child.
    template <class T>
    Form eachTagged(std::vector<T>& items, const auto& tagOf, const auto& describeItem) const {
        if (reading())
            return each("", items, describeItem);
        for (T& item : items)
            describeItem(child(tagOf(item)), item);
        return *this;
    }

    template <class T>
    Form optional(std::string_view tag, std::optional<T>& value, const auto& describeValue) const {
        if (const Form one = childIf(value.has_value(), tag); one.exists())
            describeValue(one, value ? *value : value.emplace());
        return *this;
    }

    // Those with that tag, or with none all. Only for reading.
    std::vector<Form> children(std::string_view tag = {}) const;

private:
    pugi::xml_node m_node;
    Direction m_direction;
};

// Owns a parsed reply. Throws a runtime_error that says what is wrong with it, as descriptions do.
class ParsedReply {
public:
    explicit ParsedReply(std::string_view xml, const char* rootTag = "XML");
    Form root() const { return {m_root, Form::Direction::Read}; }

private:
    pugi::xml_document m_document;
    pugi::xml_node m_root;
};

// With a line for each element. Empty if it is not XML, or nests too deeply.
std::string indentedXml(std::string_view xml);

template <class... Values>
concept Described = requires(Form form, Values&... values) {
    describe(form, values...);
};

template <class... Values>
requires Described<Values...>
void write(Element parent, const Values&... values) {
    describe(Form(parent), const_cast<Values&>(values)...);
}

// `value` holds whatever its description needs to know beforehand.
template <Described Value>
Value read(std::string_view xml, Value value = {}, const char* rootTag = "XML") {
    describe(ParsedReply(xml, rootTag).root(), value);
    return value;
}

} // namespace stillframe::protocol
