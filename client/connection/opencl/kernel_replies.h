// A simulated dispatch, in the terms that the debuggers' widgets take. Any thread.
#pragma once

#include "client/connection/inspection_replies.h"
#include "client/connection/stepping.h"
#include "wrappers/cl/protocol/kernel_forms.h"

namespace stillframe::client::connection {

SourcePlace placeIn(const protocol::DispatchInfo& dispatch, protocol::SourceLine place,
                    std::string_view text);
QString itemIn(const protocol::DispatchInfo& dispatch, const protocol::Index3& item);

std::vector<SourcePlace> readBreakPoints(const QByteArray& xml);
std::vector<Variable> readKernelVariables(const QByteArray& xml);
Rows readAcrossGroup(const QByteArray& xml);

} // namespace stillframe::client::connection
