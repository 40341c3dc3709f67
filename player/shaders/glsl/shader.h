// One stage's source, taken apart: its statements, its variables, and which tokens read or write
// which. The player's thread.
//
// glslang parses the tokens one to a line, so each node of its tree names a token. Edits then go
// between the user's own tokens, and the driver still compiles every expression as it was written.
#pragma once

#include "player/shaders/glsl/tokens.h"
#include "player/shaders/trace/type.h"

#include <map>
#include <set>

namespace stillframe::glsl {

struct Variable {
    enum class Storage : std::uint8_t { Local, Global, Input, Output, Uniform, Memory };
    std::string name;
    Type type;
    Storage storage = Storage::Local;
    bool inBlock = false;
    std::size_t component = 0; // of an output, within its location
    // Only for a local.
    std::size_t unit = 0;
    Span scope;
};

// The operator at that token decides whether an operand is evaluated.
struct Guard {
    std::size_t token = 0;
    bool otherwise = false; // the operand is the last of ?:
};

struct Access {
    std::size_t variable = 0;
    std::vector<Selector> selectors;
    std::size_t token = 0;
    std::vector<Guard> guards;
};

struct Statement {
    enum class Kind : std::uint8_t {
        Global,   // a declaration outside any function
        Function, // `test` is its parameters
        Branch,   // what an `if` or a loop governs, which must stay one statement
        Simple,
        Return,
        Break,
        Continue,
        Discard,
        If,
        Switch,
        For,
        While,
        Do,
    };
    Kind kind = Kind::Simple;
    Span all;
    Span test; // or the value that is returned
    Span init, next;
    std::size_t body = 0;
    std::size_t function = 0; // the token of its name
};

// One shader object.
struct Unit {
    Tokens tokens;
    std::vector<Statement> statements; // each before those inside it
    std::vector<Access> writes;
    std::vector<Access> reads;                 // of inputs and uniforms only
    std::map<std::size_t, Access> parameters;  // that come with a value, by token
    std::set<std::size_t> evaluated;           // tokens at which anything is worked out
    std::set<std::size_t> calls;               // of the shader's own functions
    std::map<std::size_t, Type> returnedTypes; // by the token of `return` or `switch`
};

struct Shader {
    Stage stage = Stage::Fragment;
    bool es = false;
    bool originAtTop = false;        // of gl_FragCoord
    std::size_t verticesOfPatch = 0; // as a tessellation shader gets it
    std::vector<Unit> units;
    std::vector<Variable> variables;

    Type typeOf(const Access& access) const;
    std::string pathOf(const Access& access) const; // of one without computed indices
};

// Those of the driver's limits that give built-in arrays their sizes.
struct Limits {
    int drawBuffers = 8;
    int textureCoordinates = 8;
    int clipPlanes = 8;
    int lights = 8;
};

// Throws Untraceable.
Shader analyse(std::vector<Tokens> sources, Stage stage, bool es, const Limits& limits);

// Parts of it.
std::vector<Statement> findStatements(const Tokens& tokens);
// The tokens of the local constants' names, by that of their declaration's semicolon.
using Constants = std::multimap<std::size_t, std::size_t>;
Constants findConstants(const Tokens& tokens);
// The tokens in which the local of that name, first met at `use`, is known.
Span scopeOf(const Unit& unit, std::size_t use, const std::set<std::size_t>& otherUses);

inline bool holdsAny(const std::set<std::size_t>& tokens, Span span) {
    const auto found = tokens.lower_bound(span.first);
    return found != tokens.end() && span.holds(*found);
}

} // namespace stillframe::glsl
