#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace brood {

// Returns a consumer that reports the mistakes that Clang lets through to its code generator,
// which would crash or emit nonsense.
std::unique_ptr<clang::ASTConsumer> validateExpressions();

} // namespace brood
