#include "decay.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace brood {
namespace {

const Type *typeArgument(const Diagnostic &diagnostic, unsigned index) {
    if (index >= diagnostic.getNumArgs() || diagnostic.getArgKind(index) != DiagnosticsEngine::ak_qualtype)
        return nullptr;
    return QualType::getFromOpaquePtr(reinterpret_cast<void *>(diagnostic.getRawArg(index))).getTypePtr();
}

// Returns the start of an argument that was refused and may be an array, or an invalid place.
SourceLocation refusedArray(const Diagnostic &diagnostic) {
    switch (diagnostic.getID()) {
    case diag::err_opencl_builtin_expected_type:
        if (const Type *expected = typeArgument(diagnostic, 1); expected && expected->isPointerType())
            return diagnostic.getLocation();
        break;
    case diag::err_opencl_builtin_pipe_invalid_arg:
        if (const Type *given = typeArgument(diagnostic, 2); given && given->isArrayType() && diagnostic.getNumRanges() > 0)
            return diagnostic.getRange(0).getBegin();
        break;
    case diag::err_opencl_builtin_to_addr_invalid_arg:
        if (diagnostic.getArgKind(0) == DiagnosticsEngine::ak_expr)
            if (auto *given = reinterpret_cast<const Expr *>(diagnostic.getRawArg(0)); given->getType()->isArrayType())
                return given->getBeginLoc();
        break;
    }
    return {};
}

Token punctuator(tok::TokenKind kind, SourceLocation place) {
    Token token;
    token.startToken();
    token.setKind(kind);
    token.setLocation(place);
    return token;
}

} // namespace

void ArrayArguments::onToken(Preprocessor &preprocessor, const Token &token) {
    auto found = decays.find(token.getLocation());
    if (found == decays.end() || !found->second)
        return;
    auto rest = std::make_unique<Token[]>(2);
    rest[0] = punctuator(tok::star, token.getLocation());
    rest[1] = token;
    preprocessor.EnterTokenStream(std::move(rest), 2, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
    const_cast<Token &>(token) = punctuator(tok::amp, token.getLocation()); // the parser's own, writable token
}

void ArrayArguments::observe(const Diagnostic &diagnostic) {
    if (SourceLocation start = refusedArray(diagnostic); start.isValid()) {
        foundMore |= decays.emplace(start, true).second;
    } else if (diagnostic.getID() == diag::err_typecheck_indirection_requires_pointer) {
        if (auto found = decays.find(diagnostic.getLocation()); found != decays.end())
            foundMore |= std::exchange(found->second, false);
    }
}

} // namespace brood
