// Writes stored calls as C, changed as a replay changes them. The player's thread.
#pragma once

#include "player/export/c_project.h"
#include "wrappers/gl/reduce/bound_state.h"
#include "wrappers/gl/reduce/draft.h"

namespace stillframe::gl {

class CallWriter {
public:
    CallWriter(const Draft& draft, player::CProject& out) : m_draft(draft), m_out(out) {}

    // The variables of a context and of a surface; NULL for 0.
    std::string contextName(std::uint32_t id);
    std::string surfaceName(std::uint32_t id);

    void use(Place place);
    Place place() const { return m_place; }
    const BoundState& bound() { return context().bound; }
    // Its data and shaders are named after the object. A key of no class ends that.
    void beginObject(const ObjectKey& key);
    void write(const Draft::Entry& entry);
    // Takes away what making the objects has bound.
    void unbindAll();
    // Lets the draws through again.
    void endCondition() { setCondition(true); }

private:
    using Store = std::map<GLenum, GLint>; // the pixel store, where it is not a new context's
    struct SavedStore {
        GLbitfield mask;
        Store programs;
        Store actual;
    };
    struct Context {
        BoundState bound;
        // The program's unpack state is set only for an upload that needs it.
        Store programs;
        Store actual;
        std::vector<SavedStore> saved;
        std::map<std::pair<GLenum, GLuint>, bool> enabledArrays; // as far as is known
        std::map<std::pair<Id, GLenum>, Call> bindings;          // that objects have left
        bool inList = false;
        bool compilesOnly = false;
        bool blocked = false;
        bool hasClientArrays = false;
    };
    struct Object {
        std::string variable;
        bool exists = false;
        GLenum kind = 0; // a texture's target, or a shader's type
    };
    using Position = std::tuple<ObjectKey, GLenum, GLint>; // in a program

    Context& context() { return m_contexts[m_place.context]; }
    void statement(std::string_view function, const std::vector<std::string>& arguments,
                   const std::string& result = "");

    // call_writer.cpp
    Object& object(NameClass nameClass, GLuint name, GLenum shaderType = 0);
    std::string nameOf(NameClass nameClass, GLuint name);
    std::string valueOf(Call call, std::size_t parameter);
    std::string blockOf(Call call, std::size_t parameter, ByteView block);
    std::string listOf(Call call, std::size_t parameter, ByteView block);
    std::string shaderOf(Call call, const std::string& source);
    std::string indexListsOf(Call call, ByteView block);
    std::optional<std::vector<std::string>> argumentsOf(Call call);
    void writeOrdinary(Call call);

    // adapted_calls.cpp
    bool followPixelStore(Call call);
    void setUnpackState(const Store& wanted);
    void writeWithPixels(Call call, const std::vector<std::string>& arguments);
    bool writeAdapted(Call call, std::vector<std::string>& arguments);
    bool chooseBuffers(Call call, std::vector<std::string>& arguments);
    void writePseudo(const Draft::Entry& entry);
    void withArrayBuffer(GLuint buffer, const std::function<void()>& write);
    void setVertexArray(const Draft::Entry& entry);
    void paint(Call call);
    void findResource(Call call);
    void setCondition(bool passes);

    const Draft& m_draft;
    player::CProject& m_out;
    Place m_place;
    std::map<std::uint32_t, Context> m_contexts;
    std::map<std::uint32_t, std::string> m_natives;
    std::map<ObjectKey, Object> m_objects;
    std::map<Position, std::string> m_positions;
    std::map<Word, std::string> m_handles;
    ObjectKey m_object;
    std::string m_fileName; // for the data of the object that is being made
};

} // namespace stillframe::gl
