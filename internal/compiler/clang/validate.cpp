#include "validate.h"

#include "captures.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/Diagnostic.h>

using namespace clang;

namespace brood {
namespace {

QualType signatureOf(const Expr &block) { return block.getType()->getPointeeType().getUnqualifiedType(); }

class Validator : public ASTConsumer, DynamicRecursiveASTVisitor {
public:
    void Initialize(ASTContext &initial) override { context = &initial; }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        // After an error no code is generated, and the tree has gaps that would pass for mistakes.
        if (context->getDiagnostics().getNumErrors() == reported)
            for (Decl *declaration : group)
                TraverseDecl(declaration);
        return true;
    }

private:
    bool VisitCastExpr(CastExpr *cast) override {
        if (cast->getCastKind() == CK_VectorSplat)
            checkComponent(*cast->getSubExpr());
        if (const BlockExpr *literal = isa<CStyleCastExpr>(cast) ? literalOf(cast) : nullptr;
            literal && !context->typesAreCompatible(signatureOf(*literal), signatureOf(*cast)))
            report(*cast, "a block can be cast only to its own type, which is %0") << literal->getType();
        return true;
    }

    bool VisitInitListExpr(InitListExpr *list) override {
        if (!list->getType().isNull() && list->getType()->isVectorType())
            for (const Expr *component : list->inits())
                if (!isa<InitListExpr, DesignatedInitExpr>(component))
                    checkComponent(*component);
        return true;
    }

    bool VisitAsTypeExpr(AsTypeExpr *reinterpretation) override {
        for (QualType type : {reinterpretation->getSrcExpr()->getType(), reinterpretation->getType()})
            if (type->isArrayType() || type->isRecordType() || type->isAnyComplexType())
                report(*reinterpretation, "as_type takes scalars and vectors, not %0") << type;
        return true;
    }

    bool VisitCallExpr(CallExpr *call) override {
        checkBlock(*call->getCallee());
        if (call->getBuiltinCallee() != 0)
            for (const Expr *argument : call->arguments())
                checkBlock(*argument);
        constexpr unsigned waitList = 4;
        if (call->getBuiltinCallee() == Builtin::BIenqueue_kernel && call->getNumArgs() > waitList &&
            call->getArg(waitList)->getType()->isClkEventT())
            report(*call->getArg(waitList), "a wait list is a pointer to events: pass this event's address");
        return true;
    }

    void checkComponent(const Expr &component) {
        QualType type = component.IgnoreParenImpCasts()->getType().getAtomicUnqualifiedType();
        if (!type->isArithmeticType() && !type->isVectorType())
            report(component, "a vector is made of numbers and vectors, not of %0") << type;
    }

    void checkBlock(const Expr &value) {
        if (value.getType()->isBlockPointerType() && !literalOf(&value))
            report(value, "this is neither a block literal nor a variable that is initialised with one");
    }

    template <unsigned length> DiagnosticBuilder report(const Expr &place, const char (&text)[length]) {
        DiagnosticsEngine &diagnostics = context->getDiagnostics();
        reported++;
        return diagnostics.Report(place.getExprLoc(), diagnostics.getCustomDiagID(DiagnosticsEngine::Error, text));
    }

    ASTContext *context = nullptr;
    unsigned reported = 0;
};

} // namespace

std::unique_ptr<ASTConsumer> validateExpressions() { return std::make_unique<Validator>(); }

} // namespace brood
