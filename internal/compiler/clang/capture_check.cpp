#include "captures.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/Diagnostic.h>

using namespace clang;

namespace brood {
namespace {

// Names the memory of a parent that a type points into, or returns null.
const char *parentMemory(QualType type) {
    const Type *element = type->getBaseElementTypeUnsafe();
    if (const RecordDecl *record = element->getAsRecordDecl()) {
        for (const FieldDecl *field : record->fields())
            if (const char *memory = parentMemory(field->getType()))
                return memory;
    }
    if (!element->isPointerType())
        return nullptr;
    switch (element->getPointeeType().getAddressSpace()) {
    case LangAS::opencl_local:
        return "local";
    case LangAS::opencl_private:
        return "private";
    default:
        return nullptr;
    }
}

const VarDecl *variableOf(const Expr *expression) {
    auto *reference = dyn_cast<DeclRefExpr>(expression->IgnoreParenCasts());
    return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

class Checker : public ASTConsumer {
public:
    explicit Checker(CaptureAddresses &addresses) : addresses(addresses) {}

    void Initialize(ASTContext &context) override { diagnostics = &context.getDiagnostics(); }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        for (const Decl *declaration : group) {
            auto *variable = dyn_cast<VarDecl>(declaration);
            visit(variable ? variable->getInit() : declaration->getBody());
        }
        for (const BlockExpr *block : enqueued)
            check(*block);
        for (auto [array, block] : capturedArrays)
            if (!isCopied(*array->getDecl(), block))
                addresses.seeByReference(*array);
        capturedArrays.clear();
        enqueued.clear();
        changed.clear();
        return true;
    }

private:
    void visit(const Stmt *statement, const BlockDecl *within = nullptr) {
        if (!statement)
            return;
        if (auto *block = dyn_cast<BlockExpr>(statement))
            return visit(block->getBody(), block->getBlockDecl());
        if (auto *name = dyn_cast<DeclRefExpr>(statement);
            name && name->refersToEnclosingVariableOrCapture() && name->getType()->isArrayType())
            capturedArrays.emplace_back(name, within);
        if (auto *assignment = dyn_cast<BinaryOperator>(statement); assignment && assignment->getOpcode() == BO_Assign)
            changed.insert(variableOf(assignment->getLHS()));
        if (auto *address = dyn_cast<UnaryOperator>(statement); address && address->getOpcode() == UO_AddrOf)
            changed.insert(variableOf(address->getSubExpr()));
        if (auto *call = dyn_cast<CallExpr>(statement); call && call->getBuiltinCallee() == Builtin::BIenqueue_kernel)
            for (const Expr *argument : call->arguments())
                if (const BlockExpr *block = literalOf(argument); block && !llvm::is_contained(enqueued, block))
                    enqueued.push_back(block);
        for (const Stmt *child : statement->children())
            visit(child, within);
    }

    // Reports whether an array passes through an enqueued block on its way into a block.
    bool isCopied(const ValueDecl &array, const DeclContext *block) const {
        for (; block && block != array.getDeclContext(); block = block->getParent())
            if (llvm::any_of(enqueued, [&](const BlockExpr *child) { return child->getBlockDecl() == block; }))
                return true;
        return false;
    }

    // A generic pointer gives itself away when it keeps the value that it was declared with.
    const char *parentMemoryOf(const VarDecl &variable) const {
        if (const char *memory = parentMemory(variable.getType()))
            return memory;
        if (!variable.getType()->isPointerType() || !variable.hasInit() || changed.count(&variable))
            return nullptr;
        const Expr *value = variable.getInit()->IgnoreParens();
        while (auto *cast = dyn_cast<CastExpr>(value)) {
            value = cast->getSubExpr()->IgnoreParens();
            if (cast->getCastKind() == CK_AddressSpaceConversion)
                return parentMemory(value->getType());
        }
        return nullptr;
    }

    void check(const BlockExpr &block) {
        // Clang does not apply -w and -Werror to diagnostics that are not its own.
        if (diagnostics->getIgnoreAllWarnings())
            return;
        unsigned warning = diagnostics->getCustomDiagID(
            diagnostics->getWarningsAsErrors() ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
            "enqueued block captures %0, which points to %1 memory that a child kernel cannot access; "
            "capture the values, or keep them in global memory");
        for (const BlockDecl::Capture &capture : block.getBlockDecl()->captures())
            if (const char *memory = parentMemoryOf(*capture.getVariable()))
                diagnostics->Report(block.getCaretLocation(), warning) << capture.getVariable() << memory;
    }

    CaptureAddresses &addresses;
    DiagnosticsEngine *diagnostics = nullptr;
    std::vector<std::pair<const DeclRefExpr *, const BlockDecl *>> capturedArrays;
    std::vector<const BlockExpr *> enqueued;
    std::set<const VarDecl *> changed;
};

} // namespace

const BlockExpr *literalOf(const Expr *value) {
    std::set<const VarDecl *> seen;
    while (value && value->getType()->isBlockPointerType()) {
        value = value->IgnoreParenCasts();
        if (auto *literal = dyn_cast<BlockExpr>(value))
            return literal;
        if (auto *braces = dyn_cast<InitListExpr>(value); braces && braces->getNumInits() == 1) {
            value = braces->getInit(0);
            continue;
        }
        const VarDecl *variable = variableOf(value);
        value = variable && seen.insert(variable).second ? variable->getInit() : nullptr;
    }
    return nullptr;
}

std::unique_ptr<ASTConsumer> checkCaptures(CaptureAddresses &addresses) { return std::make_unique<Checker>(addresses); }

} // namespace brood
