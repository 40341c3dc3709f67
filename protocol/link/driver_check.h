// What the server and an API's driver check say to each other. The check is a program that the
// API's manifest names. It has a socket as standard input, and is started in one of these ways:
//
//   CHECK list                      replies with a DriverList
//   CHECK keep FOLDER POSITION...   replies with the Variables that leave the loader only those
//                                   drivers of the list; it may make FOLDER, and write there
//   CHECK quick|thorough POSITION   loads that driver, and reports
//
// A report is lines, since the driver may write there too: the mark, a key, a tab and a text. A key
// that is not listed here labels a fact for the user.
#pragma once

#include "protocol/data/wire.h"

namespace stillframe::protocol::check {

struct Driver {
    std::string listing; // the file or the variable that names it
    bool listedInFile = false;
    std::string library; // as named there; empty if only the loader knows
};

// Those that the loader would load.
struct DriverList {
    std::string source; // where they are listed
    std::vector<Driver> drivers;
};

struct Variable {
    std::string name;
    std::string value; // empty to remove it
};

constexpr char mark = '\x1e';

constexpr const char* stage = "stage";           // what it does next; completes "while …"
constexpr const char* slowStage = "slowStage";   // the same, for one that is given more time
constexpr const char* library = "library";       // the driver's path
constexpr const char* limit = "limit";           // why a sound driver is of no use
constexpr const char* unloadable = "unloadable"; // follows the library's name
constexpr const char* crashedIn = "crashedIn";

// The last stage. It marks the report as whole, since a driver may call exit(0).
constexpr const char* exiting = "the process exits";

} // namespace stillframe::protocol::check
