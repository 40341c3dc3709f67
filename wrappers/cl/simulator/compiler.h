// Builds a capture's source for the simulator, unoptimised and with its names. The main thread.
#pragma once

#include "wrappers/cl/simulator/saved_dispatch.h"

namespace oclgrind {
class Context;
class Program;
} // namespace oclgrind

namespace stillframe::cl {

// Finds a file of the capture by the name that the compiler gives it. One that only the compiler
// could find, through a macro, is added to the list.
std::uint32_t fileNamed(std::vector<protocol::KernelFile>& files, std::string_view name);

// The program lives as long as the process. Throws Unsupported with the compiler's errors.
oclgrind::Program& compile(const oclgrind::Context& context, const SavedDispatch& saved,
                           std::vector<protocol::KernelFile>& files,
                           std::vector<std::string>& notes);

// Puts the name of the language feature that a message or a function belongs to before it.
std::string withFeature(const std::string& message);

} // namespace stillframe::cl
