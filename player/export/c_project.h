// An exported frame as it is written: its variables, functions, data and support. All of `export`
// that does not depend on the API. The player's thread.
#pragma once

#include "player/export/layout.h"
#include "player/reduce/serve_reports.h"
#include "protocol/file/container.h"

#include <functional>
#include <map>

namespace stillframe::player {

class CProject {
public:
    struct Platform {
        std::string_view headers; // #include lines
        std::string_view libraries;
        // Paragraphs of C. One that defines a function is left out unless that is called.
        std::string_view support;
        // Declares whatever of the API's is among those words, if its headers do not.
        std::function<std::string(const Identifiers&)> declare;
    };

    CProject(protocol::CaptureInfo info, Platform platform);

    // Such as texture_wall; with no label that C can hold, texture_3. Each is new.
    std::string newName(std::string_view kind, std::string_view label, std::uint64_t number);
    // At file scope, unless nothing uses it.
    void declare(const std::string& type, const std::string& name);

    // main calls them in their order, but for those that stay empty.
    void beginFunction(std::string name, std::string_view title = {});
    void add(std::string statement);
    // Only if another statement uses the variable.
    void addIfUsed(std::string variable, std::string statement);
    void comment(std::string_view text);
    // No later statement points into an earlier one's literals, so a long function may end.
    void mayPart();

    // A pointer to those bytes. If they are many, they lie in a file of that name, or with none in
    // one that they share.
    enum class Contents { Any, Texels };
    std::string data(base::ByteView bytes, const std::string& name = "",
                     Contents contents = Contents::Any);
    // Returns its path, which for the same bytes is the same.
    std::string addFile(const std::string& stem, const std::string& extension,
                        base::ByteView bytes);
    // The name of an array of 32-bit words, whose values that file has as text.
    std::string includedWords(const std::string& owner, const std::string& path);
    // A pointer to a file's contents, with a NUL after them.
    static std::string loaded(const std::string& path);

    // A sentence on what the program lacks, and why.
    void omit(const std::string& sentence);

    Exported finish();

private:
    struct Statement {
        std::string code;
        std::string onlyFor;
    };
    struct Function {
        std::string name;
        std::string title;
        std::vector<Statement> statements;
    };

    std::string unique(const std::string& name);
    std::string program(Identifiers& used) const;
    std::string variables(const Identifiers& used) const;
    std::string mainFunction(const std::string& calls) const;

    protocol::CaptureInfo m_info;
    Platform m_platform;
    std::map<std::string, unsigned> m_names;
    std::map<std::string, std::vector<std::string>> m_variables; // by type
    std::vector<Function> m_functions;
    std::string m_partedName;
    std::vector<protocol::Parcel> m_files;
    std::map<protocol::ContentKey, std::string> m_paths;
    std::map<std::string, std::string> m_included; // the arrays, by their files
    base::Bytes m_shared;
    std::map<protocol::ContentKey, std::size_t> m_offsets;
    std::vector<std::string> m_omissions;
};

} // namespace stillframe::player
