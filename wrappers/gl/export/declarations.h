// OpenGL's types, enums and functions for an exported program. It has them from here and not from
// headers, since no one header has those of both OpenGL and OpenGL ES. Any thread.
#pragma once

#include "player/export/layout.h"
#include "wrappers/gl/calls/word.h"

namespace stillframe::gl {

std::string_view cTypeOf(Scalar scalar);
// Of one value of that parameter, or behind it. An object's name stays a number.
std::string codeOfValue(const Parameter& parameter, Word word);
// Just those that are among the words.
std::string declareUsed(const player::Identifiers& words);

} // namespace stillframe::gl
