// Sub-groups, and the atomics that cl_ext_float_atomics builds on, for OpenCL C 1.x.
//
// Clang has them only from 2.0 on. Their names are not reserved before that, and many programs
// define them, so each is declared only where a lookup finds nothing else.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class IdentifierInfo;
class LookupResult;
class Sema;
} // namespace clang

namespace brood {

// Returns a consumer that supplies the types and constants, and accepts the extensions' pragmas.
std::unique_ptr<clang::ASTConsumer> backportExtensions();

// Reports whether a function of that name may have forms that the source's language lacks.
bool isBackportedFunction(const clang::Sema &sema, const clang::IdentifierInfo &name);

// Finds all the forms of such a function.
void lookUpBackportedFunction(clang::Sema &sema, clang::LookupResult &result);

} // namespace brood
