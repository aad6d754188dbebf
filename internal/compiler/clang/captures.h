// What Brood adds to Clang's treatment of captured variables.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <memory>
#include <set>
#include <vector>

namespace clang {
class ASTConsumer;
class Diagnostic;
class Preprocessor;
class Token;
} // namespace clang

namespace brood {

// Makes `&x` legal for a captured x.
//
// Clang rejects the expression while it parses, so there is no tree to mend. Its error does say
// exactly which token is at fault, even within a macro. The next parse wraps that token in a
// placeholder of the right type, which is then replaced in the tree by the variable's address.
class CaptureAddresses {
public:
    void startParse();
    // Sees each token before the parser does.
    void onToken(clang::Preprocessor &preprocessor, const clang::Token &token);
    // Notes a diagnostic of the running parse.
    void observe(const clang::Diagnostic &diagnostic);
    // Reports whether the last parse found tokens that another would accept.
    bool needAnotherParse() const { return foundMore; }
    // Returns the consumer that replaces placeholders. It must run before code generation.
    std::unique_ptr<clang::ASTConsumer> mender();

private:
    std::vector<clang::SourceLocation> tokens;  // those of the running parse
    std::set<size_t> rejected;                  // indices among the tokens, the same in every parse
    std::set<clang::SourceLocation> placeholders;
    bool foundMore = false;
};

// Returns a consumer that warns of enqueued blocks that capture pointers into their parent's memory.
std::unique_ptr<clang::ASTConsumer> checkEnqueuedCaptures();

} // namespace brood
