// One context's part in a captured frame: its state when it joins, then its calls, with whatever
// must be added for a replay to do the same. On the context's thread, under the recording's lock.
#pragma once

#include "wrappers/gl/calls/call_text.h"
#include "wrappers/gl/capture/call_stream.h"
#include "wrappers/gl/capture/native.h"
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/capture/tracking/draws.h"
#include "wrappers/gl/state/context_state.h"

namespace stillframe::gl {

using Warn = std::function<void(const std::string&)>;

// A call of the program's on its way through the hooks.
struct SeenCall {
    Context* context; // current when it began
    Arguments call;
    DrawStep step;
    NativeSurface surface; // that it presents or destroys
    bool recorded = false; // its context is in a recording
    CallTime time;
    GLenum error = GL_NO_ERROR;
};

class ContextRecorder {
public:
    ContextRecorder(Context& context, Warn warn);

    void writeState(CallBuffer& out);
    void before(CallBuffer& out, const SeenCall& seen);
    void after(CallBuffer& out, const SeenCall& seen);

private:
    bool isReplayed(const SeenCall& seen);
    void writeCondition(CallBuffer& out, GLuint query, GLenum mode);
    void writeErrorMessage(CallBuffer& out, const SeenCall& seen);
    void writeQueryResult(CallBuffer& out, Arguments call);
    void countFeedbackVertices(Arguments call);
    void writeCountedDraw(CallBuffer& out, const SeenCall& seen);
    void writeDrawInParts(CallBuffer& out, const SeenCall& seen, Arguments replayed);
    bool continuesOldFeedback(const Command& command);
    void writeFeedbackBuffers(CallBuffer& out);
    void writeWhatDrawFedBack(CallBuffer& out);
    void followOldFeedback(CallBuffer& out, bool resumes);
    void followStacks(CallBuffer& out);

    Context& m_context;
    Warn m_warn;
    CallStream m_stream;
    std::vector<DeepStack> m_deepStacks; // what is left of them from before the frame
    std::set<GLuint> m_begunFeedbacks;   // within the frame
    bool m_oldFeedbackRuns = false;
    GLint64 m_feedbackBytes = 0; // stored in place of that
    GLuint m_vertexQuery = 0;
    int m_messages = 0;
    bool m_joined = false;
};

} // namespace stillframe::gl
