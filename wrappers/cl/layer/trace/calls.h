// Puts calls into the journal, with what their pointers lead to. The calling thread.
#pragma once

#include "wrappers/cl/layer/hooks/call.h"

namespace stillframe::cl {

// Whether the server wants such calls even when they succeed.
bool isTraced(Id id);
void recordCall(const Call& call);

// While it lives, the journal shows that the thread is in that call.
class OpenCallMark {
public:
    explicit OpenCallMark(const Call& call);
    OpenCallMark(const OpenCallMark&) = delete;
    OpenCallMark& operator=(const OpenCallMark&) = delete;
    ~OpenCallMark();

private:
    protocol::journal::OpenCall* m_slot = nullptr; // null in a callback's call, or if none is free
};

} // namespace stillframe::cl
