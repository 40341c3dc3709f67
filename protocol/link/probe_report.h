// What a driver's probe tells the server. It is started as `stillframe-probe ROUTINE LIBRARY DEPTH`
// with a socket as standard input, and writes lines there: the mark, a key, a tab and a text. A key
// that is not listed here labels a fact for the user. Other lines are the driver's own output.
#pragma once

namespace stillframe::protocol::probe {

constexpr char mark = '\x1e';

constexpr const char* stage = "stage";           // what it does next; completes "while …"
constexpr const char* library = "library";       // the driver's path
constexpr const char* limit = "limit";           // why a sound driver is of no use
constexpr const char* unloadable = "unloadable"; // these two follow the library's name
constexpr const char* failure = "failure";
constexpr const char* crashedIn = "crashedIn";

// Stages. The last marks the probe as whole, since a driver may call exit(0).
constexpr const char* compiling = "building and running a kernel";
constexpr const char* exiting = "the process exits";

} // namespace stillframe::protocol::probe
