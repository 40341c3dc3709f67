// Turns a stack from call_stack.h into functions and source lines. The player's thread.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

struct Dwfl;
struct Dwfl_Module;

namespace stillframe::player {

class Symbols {
public:
    // A module's file is read only if this machine has the very build that ran.
    std::vector<std::string> describe(std::string_view stack);

private:
    struct Module {
        std::shared_ptr<Dwfl> session;
        Dwfl_Module* handle = nullptr;
    };

    Dwfl_Module* open(const std::string& path, const std::string& buildId);

    std::map<std::pair<std::string, std::string>, Module> m_modules;
};

} // namespace stillframe::player
