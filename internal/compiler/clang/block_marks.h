// Tells `brood explain` and `brood trace` what the source says of each block, which the IR does not hold.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

namespace brood {

// Returns a consumer that gives each block's function the attribute "brood-block-source": its place
// and, in a module with source lines, its captures, as the JSON of program.Block. It must run after
// code generation.
std::unique_ptr<clang::ASTConsumer> markBlocks(clang::CodeGenerator &generator);

} // namespace brood
