// Reads glslang's tree into a Shader.
#include "player/shaders/glsl/dialects.h"
#include "player/shaders/glsl/front_end.h"

#include <algorithm>

namespace stillframe::glsl {
namespace {

using namespace glslang;
using Storage = Variable::Storage;

bool selects(TOperator op) {
    return op >= EOpIndexDirect && op <= EOpVectorSwizzle;
}

std::size_t numberIn(TIntermNode* constant) {
    return std::size_t(constant->getAsConstantUnion()->getConstArray()[0].getIConst());
}

class TreeReader : public TIntermTraverser {
public:
    // It takes its memory from the pool of the newest parse, so it must be made after that.
    TreeReader(Shader& shader, Constants constants)
        : m_shader(shader), m_constants(std::move(constants)) {}

    void read(const TIntermediate& tree) {
        m_unit.statements = findStatements(m_tokens);
        m_shader.originAtTop |= tree.getOriginUpperLeft();
        if (TIntermNode* root = tree.getTreeRoot())
            root->traverse(this);
        for (const auto& [id, index] : m_locals)
            if (Span& scope = m_shader.variables[index].scope; scope.empty())
                scope = scopeOf(m_unit, scope.first, m_uses);
    }

private:
    static std::size_t tokenOf(const TIntermNode* node) { return node->getLoc().line - 1; }
    bool isAt(std::size_t token, std::string_view text) const {
        return token < m_tokens.size() && m_tokens[token].text == text;
    }

    std::size_t variableFor(long long id, Variable variable) {
        std::vector<Variable>& all = m_shader.variables;
        variable.unit = m_shader.units.size() - 1;
        const auto same = [&](const Variable& one) {
            return one.storage != Storage::Local && one.name == variable.name;
        };
        const std::size_t index = variable.storage == Storage::Local
                                      ? m_locals.try_emplace(id, all.size()).first->second
                                      : std::ranges::find_if(all, same) - all.begin();
        if (index == all.size())
            all.push_back(std::move(variable));
        else if (variable.type.scalars() > all[index].type.scalars())
            all[index].type = std::move(variable.type); // an array has been given its size
        return index;
    }

    static Variable describe(const TIntermSymbol& symbol, const TString& name, const TType& type) {
        const TQualifier& qualifier = type.getQualifier();
        return {std::string(name), typeFrom(type), storageOf(symbol.getQualifier()),
                symbol.getBasicType() == EbtBlock,
                qualifier.hasComponent() ? qualifier.layoutComponent : 0U};
    }

    // Empty unless the node is a variable of the user's, or a part of one.
    std::optional<Access> accessOf(TIntermTyped* node) {
        std::vector<TIntermBinary*> chain; // the outermost first
        for (; node->getAsBinaryNode() && selects(node->getAsBinaryNode()->getOp());
             node = chain.back()->getLeft())
            chain.push_back(node->getAsBinaryNode());
        const TIntermSymbol* symbol = node->getAsSymbolNode();
        if (symbol == nullptr)
            return std::nullopt;
        const bool member = IsAnonymous(symbol->getName()) && !chain.empty();
        const TType& type =
            member ? *(*symbol->getType().getStruct())[numberIn(chain.back()->getRight())].type
                   : symbol->getType();
        Variable variable =
            describe(*symbol, member ? type.getFieldName() : symbol->getName(), type);
        if (member)
            chain.pop_back();
        std::size_t at = tokenOf(symbol);
        if (!isAt(at, variable.name))
            return std::nullopt;
        m_uses.insert(at);
        variable.scope = {at, at};
        Access access{variableFor(symbol->getId(), std::move(variable)), {}, at, m_guards};
        for (; !chain.empty(); chain.pop_back()) {
            while (isAt(++at, ")"))
                ;
            access.selectors.push_back(selectorOf(*chain.back(), at));
            at = isAt(at, "[") ? m_tokens[at].partner : at + 1;
        }
        return access;
    }

    Selector selectorOf(const TIntermBinary& node, std::size_t token) const {
        if (node.getOp() == EOpIndexIndirect && !isAt(token, "["))
            throw Untraceable(m_tokens.at(token).line, "the index cannot be found in the source");
        if (node.getOp() == EOpIndexIndirect)
            return {Selector::Kind::ComputedIndex, token};
        if (node.getOp() != EOpVectorSwizzle)
            return {node.getOp() == EOpIndexDirect ? Selector::Kind::Index : Selector::Kind::Member,
                    numberIn(node.getRight())};
        Selector swizzle{Selector::Kind::Swizzle};
        for (TIntermNode* component : node.getRight()->getAsAggregate()->getSequence())
            swizzle.components.push_back(numberIn(component));
        return swizzle;
    }

    void noteWrite(TIntermTyped* target) {
        if (std::optional<Access> access = accessOf(target))
            m_unit.writes.push_back(std::move(*access));
    }

    bool noteRead(TIntermTyped* node) {
        const std::optional<Access> access = accessOf(node);
        if (!access)
            return false;
        m_unit.evaluated.insert(access->token);
        const Storage storage = m_shader.variables[access->variable].storage;
        if (storage == Storage::Input || storage == Storage::Uniform)
            m_unit.reads.push_back(*access);
        return true;
    }

    void traverseGuarded(TIntermNode* operand, Guard guard) {
        m_guards.push_back(guard);
        operand->traverse(this);
        m_guards.pop_back();
    }

    void noteConstant(const TIntermConstantUnion& node) {
        const auto next = m_constants.lower_bound(tokenOf(&node));
        if (next == m_constants.end() || next->first != tokenOf(&node))
            return;
        const std::size_t name = m_constants.extract(next).mapped();
        Variable constant{.name = m_tokens[name].text, .type = typeFrom(node.getType())};
        constant.scope = {name, name};
        m_unit.evaluated.insert(name);
        m_unit.writes.push_back({variableFor(-std::int64_t(name), std::move(constant)), {}, name});
    }

    void noteParameters(TIntermAggregate& list) {
        const auto function = std::ranges::find_if(m_unit.statements, [&](const Statement& one) {
            return one.kind == Statement::Kind::Function && one.all.holds(tokenOf(&list));
        });
        if (function == m_unit.statements.end())
            return;
        for (TIntermNode* node : list.getSequence()) {
            const TIntermSymbol& symbol = *node->getAsSymbolNode();
            Variable variable = describe(symbol, symbol.getName(), symbol.getType());
            const std::size_t at = findOutsideBrackets(m_tokens, function->test, variable.name);
            if (at == function->test.end)
                continue;
            variable.scope = function->all;
            const std::size_t index = variableFor(symbol.getId(), std::move(variable));
            if (symbol.getQualifier().storage != EvqOut)
                m_unit.parameters[at] = {index, {}, at};
        }
    }

    // Globals that nothing uses can still be asked for.
    void noteGlobals(TIntermAggregate& list) {
        for (TIntermNode* node : list.getSequence()) {
            const TIntermSymbol* symbol = node->getAsSymbolNode();
            if (symbol != nullptr && !IsAnonymous(symbol->getName()) &&
                !symbol->getName().starts_with("gl_") &&
                storageOf(symbol->getQualifier()) != Storage::Local)
                variableFor(0, describe(*symbol, symbol->getName(), symbol->getType()));
        }
    }

    void visitSymbol(TIntermSymbol* node) override { noteRead(node); }

    bool visitBinary(TVisit /*visit*/, TIntermBinary* node) override {
        if (selects(node->getOp()) && noteRead(node)) {
            for (; node != nullptr; node = node->getLeft()->getAsBinaryNode())
                node->getRight()->traverse(this);
            return false;
        }
        if (node->getOp() == EOpLogicalAnd || node->getOp() == EOpLogicalOr) {
            node->getLeft()->traverse(this);
            traverseGuarded(node->getRight(), {tokenOf(node)});
            return false;
        }
        if (!node->modifiesState())
            return true;
        node->getLeft()->traverse(this);
        node->getRight()->traverse(this);
        noteWrite(node->getLeft());
        return false;
    }

    bool visitUnary(TVisit /*visit*/, TIntermUnary* node) override {
        if (node->modifiesState())
            noteWrite(node->getOperand());
        if (node->getOp() != EOpArrayLength)
            m_unit.evaluated.insert(tokenOf(node));
        return true;
    }

    bool visitSelection(TVisit /*visit*/, TIntermSelection* node) override {
        if (!isAt(tokenOf(node), "?"))
            return true;
        node->getCondition()->traverse(this);
        traverseGuarded(node->getTrueBlock(), {tokenOf(node)});
        traverseGuarded(node->getFalseBlock(), {tokenOf(node), true});
        return false;
    }

    bool visitSwitch(TVisit /*visit*/, TIntermSwitch* node) override {
        m_unit.returnedTypes[tokenOf(node)] =
            typeFrom(node->getCondition()->getAsTyped()->getType());
        return true;
    }

    bool visitBranch(TVisit /*visit*/, TIntermBranch* node) override {
        if (node->getFlowOp() == EOpReturn && node->getExpression() != nullptr &&
            node->getExpression()->getBasicType() != EbtVoid)
            m_unit.returnedTypes[tokenOf(node)] = typeFrom(node->getExpression()->getType());
        return true;
    }

    bool visitAggregate(TVisit /*visit*/, TIntermAggregate* node) override {
        const TOperator op = node->getOp();
        if (op == EOpParameters || op == EOpLinkerObjects) {
            op == EOpParameters ? noteParameters(*node) : noteGlobals(*node);
            return false;
        }
        const bool list = op == EOpSequence || op == EOpNull || op == EOpScope || op == EOpFunction;
        for (TIntermNode* child : node->getSequence()) {
            if (list && child != nullptr && child->getAsConstantUnion() != nullptr)
                noteConstant(*child->getAsConstantUnion());
            else if (child != nullptr)
                child->traverse(this);
        }
        if (!list)
            m_unit.evaluated.insert(tokenOf(node));
        if (op == EOpFunctionCall && node->isUserDefined())
            m_unit.calls.insert(tokenOf(node));
        // What an atomic function left may be gone before it can be read.
        const bool atomic = op >= EOpAtomicAdd && op <= EOpAtomicStore;
        for (std::size_t at = 0; at < node->getQualifierList().size() && !atomic; ++at)
            if (const auto way = node->getQualifierList()[at]; way == EvqOut || way == EvqInOut)
                noteWrite(node->getSequence()[at]->getAsTyped());
        return false;
    }

    Shader& m_shader;
    Unit& m_unit = m_shader.units.back();
    const Tokens& m_tokens = m_unit.tokens;
    Constants m_constants;
    std::map<long long, std::size_t> m_locals; // by glslang's id
    std::set<std::size_t> m_uses;
    std::vector<Guard> m_guards;
};

} // namespace

Type Shader::typeOf(const Access& access) const {
    Type type = variables.at(access.variable).type;
    for (const Selector& selector : access.selectors)
        type = select(type, selector);
    return type;
}

std::string Shader::pathOf(const Access& access) const {
    std::string path = variables.at(access.variable).name;
    Type type = variables[access.variable].type;
    for (const Selector& selector : access.selectors) {
        path += textOf(type, selector);
        type = select(type, selector);
    }
    return path;
}

Shader analyse(std::vector<Tokens> sources, Stage stage, bool es, const Limits& limits) {
    Shader shader{stage, es};
    for (Tokens& tokens : sources) {
        // glslang folds a constant away, so each local one is mentioned again after its
        // declaration.
        const Constants constants = findConstants(tokens);
        std::vector<std::string> lines = linesToParse(tokens);
        for (const auto& [semicolon, name] : constants)
            lines.at(semicolon) += tokens[name].text + ';';
        const auto parsed = parse(tokens, lines, stage, es, limits);
        shader.units.push_back({std::move(tokens)});
        TreeReader(shader, constants).read(*parsed->getIntermediate());
    }
    return shader;
}

} // namespace stillframe::glsl
