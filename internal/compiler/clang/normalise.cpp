#include "normalise.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Builtins.h>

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

class Normaliser : public ASTConsumer {
public:
    void Initialize(ASTContext &initial) override { context = &initial; }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        for (Decl *declaration : group) {
            if (auto *variable = dyn_cast<VarDecl>(declaration); variable && variable->hasInit())
                *variable->getInitAddress() = rewrite(variable->getInit(), nullptr);
            else
                visitChildren(declaration->getBody());
        }
        return true;
    }

private:
    void visitChildren(Stmt *statement) {
        if (auto *block = dyn_cast_or_null<BlockExpr>(statement))
            statement = block->getBody();
        if (statement)
            for (Stmt *&child : statement->children())
                child = rewrite(child, statement);
    }

    Stmt *rewrite(Stmt *statement, const Stmt *parent) {
        visitChildren(statement);
        auto *expression = dyn_cast_or_null<Expr>(statement);
        if (!expression || expression->containsErrors() || expression->getType().isNull())
            return statement;
        if (expression->getType()->isBlockPointerType())
            return unwrapBlock(expression);
        // Clang leaves such a pointer generic, whatever its type says. In a subscript, that does no harm.
        if (pointsIntoCapture(expression) && !isa_and_nonnull<ArraySubscriptExpr>(parent))
            return convert(expression, expression->getType(), CK_AddressSpaceConversion);
        // Clang accepts flags of any integer type, but passes them on as they are.
        if (auto *call = dyn_cast<CallExpr>(expression); call && call->getBuiltinCallee() == Builtin::BIenqueue_kernel)
            call->setArg(1, convert(call->getArg(1), context->IntTy, CK_IntegralCast));
        return expression;
    }

    // Clang follows a block to its literal through implicit casts and variables, and nothing else.
    Expr *unwrapBlock(Expr *block) const {
        block = block->IgnoreParens();
        if (auto *braces = dyn_cast<InitListExpr>(block); braces && braces->getNumInits() == 1)
            return braces->getInit(0);
        if (!isa<CStyleCastExpr>(block))
            return block;
        Expr *operand = block;
        while (isa<CastExpr>(operand) && cast<CastExpr>(operand)->getCastKind() != CK_LValueToRValue)
            operand = cast<CastExpr>(operand)->getSubExpr()->IgnoreParens();
        if (isa<BlockExpr>(operand)) // which, unlike all other blocks, is not generic
            return convert(operand, block->getType(), CK_AddressSpaceConversion);
        return operand->getType()->isBlockPointerType() ? operand : block;
    }

    Expr *convert(Expr *value, QualType type, CastKind kind) const {
        return ImplicitCastExpr::Create(*context, type, kind, value, nullptr, VK_PRValue, {});
    }

    ASTContext *context = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> normaliseBlocks() { return std::make_unique<Normaliser>(); }

} // namespace brood
