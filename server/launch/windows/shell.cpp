#include "server/launch/shell.h"

#include "base/os/file.h"
#include "server/launch/command_words.h"

namespace stillframe::server::launch {

os::Spawn shellCommand(const std::string& line, const std::string& argument) {
    // With `call` first, cmd leaves the quotes of the line's words alone.
    os::Spawn spawn{os::variable("ComSpec"), {"cmd", "/d", "/c", "call"}};
    for (const std::string& word :
         os::stampOf(line).ordinary ? std::vector{line} : commandWords(Value("--test", line)))
        spawn.arguments.push_back(word);
    spawn.arguments.push_back(argument);
    return spawn;
}

} // namespace stillframe::server::launch
