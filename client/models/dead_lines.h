// Finds the lines of a shader that its #if directives surely leave out. A branch that depends on
// the driver's own macros counts as live. Any thread.
#pragma once

#include <QString>
#include <vector>

namespace stillframe::client::models {

std::vector<int> deadLines(const QString& source); // from 0, in rising order

} // namespace stillframe::client::models
