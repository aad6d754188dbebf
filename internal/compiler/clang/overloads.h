#pragma once

#include <vector>

namespace clang {
class IdentifierInfo;
class NamedDecl;
class Scope;
class Sema;
class Token;
} // namespace clang

namespace brood {

// Lets a call choose among the program's functions of a name and the built-in function's.
//
// Clang declares the built-in's forms only if it finds nothing else of that name. This puts them in
// scope while the parser is at the parenthesis after the name, which is when it looks a callee up.
// It looks a declaration's name up later, and so never takes that for a redeclaration of these.
class BuiltInOverloads {
public:
    void onToken(clang::Sema &sema, const clang::Token &token);

private:
    void declare(clang::Sema &sema, clang::IdentifierInfo &name);

    clang::IdentifierInfo *previousName = nullptr;
    clang::Scope *scope = nullptr;
    std::vector<clang::NamedDecl *> declared;
};

} // namespace brood
