#include "captures.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace brood {
namespace {

// Reports whether an lvalue is a captured variable, or a part of one.
bool liesInCapture(const Expr *place) {
    place = place->IgnoreParens();
    if (auto *member = dyn_cast<MemberExpr>(place))
        return !member->isArrow() && liesInCapture(member->getBase());
    if (auto *element = dyn_cast<ArraySubscriptExpr>(place)) {
        const Expr *array = element->getBase()->IgnoreParenImpCasts();
        return array->getType()->isArrayType() && liesInCapture(array);
    }
    auto *reference = dyn_cast<DeclRefExpr>(place);
    return reference && reference->refersToEnclosingVariableOrCapture();
}

bool pointsIntoCapture(const Stmt *statement) {
    if (auto *decay = dyn_cast<ImplicitCastExpr>(statement))
        return decay->getCastKind() == CK_ArrayToPointerDecay && liesInCapture(decay->getSubExpr());
    auto *address = dyn_cast<UnaryOperator>(statement);
    return address && address->getOpcode() == UO_AddrOf && liesInCapture(address->getSubExpr());
}

class Converter : public ASTConsumer {
public:
    void Initialize(ASTContext &initial) override { context = &initial; }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        for (Decl *declaration : group) {
            auto *variable = dyn_cast<VarDecl>(declaration);
            visit(variable ? variable->getInit() : declaration->getBody());
        }
        return true;
    }

private:
    void visit(Stmt *statement) {
        if (!statement)
            return;
        if (auto *block = dyn_cast<BlockExpr>(statement))
            return visit(block->getBody());
        for (Stmt *&child : statement->children()) {
            // An element's address never leaves a subscript, so that needs no conversion.
            bool converts = child && !isa<ArraySubscriptExpr>(statement) && pointsIntoCapture(child);
            visit(child);
            if (converts) {
                auto *pointer = cast<Expr>(child);
                child = ImplicitCastExpr::Create(*context, pointer->getType(), CK_AddressSpaceConversion, pointer,
                                                 nullptr, VK_PRValue, {});
            }
        }
    }

    ASTContext *context = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> convertCapturePointers() { return std::make_unique<Converter>(); }

} // namespace brood
