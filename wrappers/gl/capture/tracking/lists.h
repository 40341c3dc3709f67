// Display lists: GL cannot be asked what is in one, so each is recorded as it is compiled. On the
// context's thread.
#pragma once

#include "wrappers/gl/capture/call_stream.h"

namespace stillframe::gl {

class ListRecorder {
public:
    ListRecorder(Context& context, GLuint name, GLenum mode);

    bool executes() const { return m_mode == GL_COMPILE_AND_EXECUTE; }
    // Before and after the driver takes a call.
    void prepare(Arguments call) { m_stream.prepare(call); }
    void record(Arguments call);
    // Stores the list in its share group.
    void finish();

private:
    Context& m_context;
    GLuint m_name;
    GLenum m_mode;
    CallStream m_stream;
    CallBuffer m_calls;
    DisplayList m_list;
    bool m_inPrimitive = false;
};

// Whether an open list takes the command in.
bool isCompiled(const Command& command);

struct ListEffect {
    bool draws = false;
    std::optional<bool> leavesPrimitiveOpen;
};

// Of a glCallList or glCallLists that is about to run.
ListEffect effectOfCalling(Context& context, Arguments call);

} // namespace stillframe::gl
