#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace brood {

// Returns a consumer that rewrites, without changing their meaning, the uses of blocks for which
// Clang's code generator would crash or emit invalid IR.
std::unique_ptr<clang::ASTConsumer> normaliseBlocks();

} // namespace brood
