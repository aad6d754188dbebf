// The layout of the data that a kernel's parameters hold or point to, which the IR has lost.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

namespace brood {

// Gives the attribute "brood-element" to each parameter whose type is more than a keyword. It
// holds the JSON of a list of program.Type. The consumer must come after the generator.
std::unique_ptr<clang::ASTConsumer> markElementTypes(clang::CodeGenerator &generator);

} // namespace brood
