// What Brood adds to Clang's treatment of captured variables.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <map>
#include <memory>
#include <set>
#include <vector>

namespace clang {
class ASTConsumer;
class BlockExpr;
class DeclRefExpr;
class Diagnostic;
class Expr;
class Preprocessor;
class Token;
} // namespace clang

namespace brood {

// Makes `&x` legal for a captured x, and lets a called block write to a captured array.
//
// Clang rejects the expression while it parses, so there is no tree to mend. Its error does say
// exactly which token is at fault, even within a macro. The next parse wraps that token in a
// placeholder of the right type, which is then replaced in the tree by the variable's address.
// Clang takes a captured array for a constant copy, and the same placeholder gives it its own type.
class CaptureAddresses {
public:
    void startParse();
    // Sees each token before the parser does.
    void onToken(clang::Preprocessor &preprocessor, const clang::Token &token);
    // Notes a diagnostic of the running parse.
    void observe(const clang::Diagnostic &diagnostic);
    // Notes a captured array that is the original and no copy.
    void seeByReference(const clang::DeclRefExpr &array);
    // Reports whether the last parse found tokens that another would accept.
    bool needAnotherParse() const { return foundMore; }
    // Returns the consumer that replaces placeholders. It must run before code generation.
    std::unique_ptr<clang::ASTConsumer> mender();

private:
    struct Qualifiers {
        bool isLocal, isConst, isVolatile;
    };
    // Asks the next parse to wrap a token.
    void request(clang::SourceLocation token, Qualifiers qualifiers);

    std::vector<clang::SourceLocation> tokens; // those of the running parse
    std::map<size_t, Qualifiers> wrapped;      // by index among the tokens, the same in every parse
    std::set<clang::SourceLocation> placeholders;
    bool foundMore = false;
};

// Returns the literal that a value stands for, or null if it is no block.
const clang::BlockExpr *literalOf(const clang::Expr *value);

// Returns a consumer that warns of enqueued blocks that capture pointers into their parent's memory,
// and finds the arrays that blocks see by reference.
std::unique_ptr<clang::ASTConsumer> checkCaptures(CaptureAddresses &addresses);

} // namespace brood
