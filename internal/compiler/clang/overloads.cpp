#include "overloads.h"

#include "backport.h"

#include <clang/AST/Decl.h>
#include <clang/Basic/Builtins.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace brood {
namespace {

// Looking up one of Clang's own built-ins, such as enqueue_kernel, would declare it for good.
bool isClangBuiltIn(const Sema &sema, const IdentifierInfo &name) {
    return name.getBuiltinID() != 0 && !sema.Context.BuiltinInfo.isPredefinedLibFunction(name.getBuiltinID());
}

bool hasSignature(Sema &sema, const LookupResult &functions, NamedDecl *builtIn) {
    return llvm::any_of(functions, [&](NamedDecl *own) {
        return own->getAsFunction() && !sema.IsOverload(own->getAsFunction(), builtIn->getAsFunction(), false);
    });
}

Scope *scopeOf(Sema &sema, const NamedDecl *declaration) {
    Scope *scope = sema.getCurScope();
    while (scope != sema.TUScope && !(declaration && scope->isDeclScope(declaration)))
        scope = scope->getParent();
    return scope;
}

} // namespace

void BuiltInOverloads::onToken(Sema &sema, const Token &token) {
    for (NamedDecl *builtIn : declared) {
        scope->RemoveDecl(builtIn);
        sema.IdResolver.RemoveDecl(builtIn);
    }
    declared.clear();
    if (previousName && token.isOneOf(tok::l_paren, tok::r_paren))
        declare(sema, *previousName);
    previousName = token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
}

void BuiltInOverloads::declare(Sema &sema, IdentifierInfo &name) {
    LookupResult own(sema, &name, SourceLocation(), Sema::LookupOrdinaryName);
    own.suppressDiagnostics();
    sema.LookupName(own, sema.getCurScope());
    bool isBackported = isBackportedFunction(sema, name);
    if (!(own.empty() ? isBackported : llvm::any_of(own, llvm::IsaPred<FunctionDecl>)) || isClangBuiltIn(sema, name))
        return;

    LookupResult builtIns(sema, &name, SourceLocation(), Sema::LookupOrdinaryName);
    builtIns.suppressDiagnostics();
    if (isBackported)
        lookUpBackportedFunction(sema, builtIns);
    else
        sema.LookupBuiltin(builtIns);

    // A lookup finds only neighbours in the name's chain of declarations.
    NamedDecl *neighbour = own.empty() ? nullptr : *own.begin();
    scope = scopeOf(sema, neighbour);
    for (NamedDecl *builtIn : builtIns) {
        if (hasSignature(sema, own, builtIn))
            continue;
        scope->AddDecl(builtIn);
        sema.IdResolver.InsertDeclAfter(llvm::find(sema.IdResolver.decls(&name), neighbour), builtIn);
        declared.push_back(builtIn);
    }
}

} // namespace brood
