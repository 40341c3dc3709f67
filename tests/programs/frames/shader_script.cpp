// Draws what a script says, so that a test can hold its shaders beside their known answers.
// A line that starts with @ is a command; tests/programs/README.md lists them.
#include "tests/programs/harness/drawing.h"

#include <fstream>
#include <map>
#include <numeric>
#include <sstream>

namespace stillframe::programs {
namespace {

struct Command {
    std::string word;
    std::string name;
    std::vector<float> numbers;
    std::string text; // the lines up to the next command

    int number(std::size_t at) const { return int(numbers.at(at)); }
};

std::vector<Command> readScript(const char* path) {
    std::ifstream file(path);
    std::vector<Command> script;
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with('@')) {
            expect(!script.empty(), "the script to start with a command");
            script.back().text += line + '\n';
            continue;
        }
        std::istringstream words(line.substr(1));
        Command& command = script.emplace_back();
        words >> command.word >> std::ws;
        if (std::isalpha(words.peek()) != 0)
            words >> command.name;
        for (float number = 0; words >> number;)
            command.numbers.push_back(number);
    }
    expect(!script.empty() && script[0].word == "context", "a script that starts with @context");
    return script;
}

// Three squares of two triangles each, which fill the viewport. The second is nearest.
void makeVertices() {
    std::vector<float> positions;
    for (const float z : {0.5F, -0.5F, 0.0F})
        for (const int corner : {0, 1, 2, 2, 1, 3})
            positions.insert(positions.end(),
                             {corner % 2 == 0 ? -1.0F : 1.0F, corner < 2 ? -1.0F : 1.0F, z});
    if (currentApi() != Api::Es2)
        newVertexArray();
    newBuffer(GL_ARRAY_BUFFER, positions.size() * sizeof(float), positions.data());
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    constexpr std::uint8_t indices[] = {8, 7, 6, 5, 4, 3};
    newBuffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
}

void makeResources() {
    constexpr std::uint8_t texels[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                       0,   0, 255, 255, 255, 255, 255, 0};
    newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    if (currentApi() == Api::Es2)
        return;
    std::vector<float> counting(64);
    std::iota(counting.begin(), counting.end(), 0.0F);
    for (const GLenum target : {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER})
        glBindBufferBase(target, 0,
                         newBuffer(target, counting.size() * sizeof(float), counting.data()));
}

GLuint reloadedAsBinary(GLuint program) {
    std::vector<char> binary(1 << 20);
    GLsizei size = 0;
    GLenum format = 0;
    glGetProgramBinary(program, GLsizei(binary.size()), &size, &format, binary.data());
    const GLuint copy = glCreateProgram();
    glProgramBinary(copy, format, binary.data(), size);
    return copy;
}

// Turns each run of shaders and its @link into @use.
void linkPrograms(std::vector<Command>& script) {
    const std::map<std::string, GLenum> types{{"vertex", GL_VERTEX_SHADER},
                                              {"control", GL_TESS_CONTROL_SHADER},
                                              {"evaluation", GL_TESS_EVALUATION_SHADER},
                                              {"geometry", GL_GEOMETRY_SHADER},
                                              {"fragment", GL_FRAGMENT_SHADER},
                                              {"compute", GL_COMPUTE_SHADER}};
    GLuint program = glCreateProgram();
    for (Command& command : script) {
        if (types.contains(command.word))
            glAttachShader(program, compile(types.at(command.word), command.text));
        if (command.word != "link")
            continue;
        glBindAttribLocation(program, 0, "position");
        link(program);
        command = {
            "use", {}, {float(command.name == "binary" ? reloadedAsBinary(program) : program)}};
        program = glCreateProgram();
    }
    std::erase_if(script, [&](const Command& one) { return types.contains(one.word); });
}

void drawImmediately() {
    glBegin(GL_TRIANGLE_STRIP);
    for (int corner = 0; corner < 4; ++corner) {
        glColor4f(float(corner) / 4, 0.5F, 0, 1);
        glVertex2f(corner % 2 == 0 ? -1 : 1, corner < 2 ? -1 : 1);
    }
    glEnd();
}

void perform(const Command& command) {
    const std::map<std::string, GLenum> switches{{"depth", GL_DEPTH_TEST}, {"cull", GL_CULL_FACE}};
    const std::string& word = command.word;
    if (word == "use")
        glUseProgram(command.number(0));
    else if (word == "uniform")
        glUniform1f(uniform(command.name.c_str()), command.numbers.at(0));
    else if (word == "enable" || word == "disable")
        (word == "enable" ? glEnable : glDisable)(switches.at(command.name));
    else if (word == "subroutines")
        glUniformSubroutinesuiv(
            GL_FRAGMENT_SHADER, GLsizei(command.numbers.size()),
            std::vector<GLuint>(command.numbers.begin(), command.numbers.end()).data());
    else if (word == "translate")
        glTranslatef(command.numbers.at(0), command.numbers.at(1), command.numbers.at(2));
    else if (word == "draw" && command.numbers.size() == 2)
        glDrawArraysInstanced(GL_TRIANGLES, 0, command.number(0), command.number(1));
    else if (word == "draw")
        glDrawArrays(GL_TRIANGLES, 0, command.number(0));
    else if (word == "draw-patches")
        glDrawArrays(GL_PATCHES, 0, command.number(0));
    else if (word == "elements")
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, nullptr);
    else if (word == "begin")
        drawImmediately();
    else if (word == "dispatch")
        glDispatchCompute(command.number(0), command.number(1), command.number(2));
    else
        expect(word == "context", "only commands that the README lists");
}

Frame setUp(std::vector<Command> script) {
    makeVertices();
    makeResources();
    linkPrograms(script);
    glViewport(0, surfaceSize / 2, surfaceSize / 2, surfaceSize / 2);
    return [script](int /*frame*/) {
        if (currentApi() == Api::Compatibility)
            glLoadIdentity();
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (const Command& command : script)
            perform(command);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    expect(argc > 1, "a script as the first argument");
    const std::vector<Command> script = readScript(argv[1]);
    const std::map<std::string, Api> apis{{"core", Api::Core},
                                          {"compatibility", Api::Compatibility},
                                          {"es2", Api::Es2},
                                          {"es3", Api::Es3}};
    run({"shader_script",
         {.api = apis.at(script[0].name),
          .samples = script[0].numbers.empty() ? 0 : script[0].number(0)},
         [&] { return setUp(script); }},
        Arguments(argc, argv));
}
