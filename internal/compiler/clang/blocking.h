// The attribute `blocking`, which FPGA code puts on pipe parameters.
#pragma once

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace brood {

// Clang has an attribute of the same name, for functions. This renames it before the parser sees it.
class BlockingNames {
public:
    void onToken(clang::Preprocessor &preprocessor, const clang::Token &token);

private:
    bool inAttributes = false;
    int depth = 0; // of parentheses
};

// Gives each parameter that had the attribute in the source the IR attribute "brood-blocking".
void markBlockingPipes(llvm::Module &module);

} // namespace brood
