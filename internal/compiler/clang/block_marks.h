// Tells `brood explain` what the source says of each block, which the IR does not hold.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

namespace brood {

// Returns a consumer that gives each block's function the attribute "brood-block-source": its place
// and its captures, as the JSON of program.Block. It must run after code generation, and does nothing
// to a module without source lines.
std::unique_ptr<clang::ASTConsumer> markBlocks(clang::CodeGenerator &generator);

} // namespace brood
