#include "pipes.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace brood {
namespace {

bool isPipeBuiltin(const Token &token) {
    return token.is(tok::identifier) && token.getIdentifierInfo()->getBuiltinID() != 0 &&
           token.getIdentifierInfo()->getName().ends_with("_pipe");
}

// Reads a call's next argument, and the token that ends it.
SmallVector<Token> readArgument(Preprocessor &preprocessor) {
    SmallVector<Token> tokens;
    for (int depth = 0;;) {
        Token token;
        preprocessor.Lex(token);
        tokens.push_back(token);
        depth += token.is(tok::l_paren) - token.is(tok::r_paren);
        if (depth < 0 || (depth == 0 && token.is(tok::comma)) || token.isOneOf(tok::semi, tok::eof))
            return tokens;
    }
}

void mendArgument(Preprocessor &preprocessor) {
    SmallVector<Token> tokens = readArgument(preprocessor);
    ArrayRef<Token> pipe = ArrayRef(tokens).drop_back();
    while (pipe.size() > 2 && pipe.front().is(tok::l_paren) && pipe.back().is(tok::r_paren))
        pipe = pipe.drop_front().drop_back();

    auto mended = std::make_unique<Token[]>(2);
    unsigned count = 0;
    if (pipe.size() == 1) {
        mended[count++] = pipe.front();
    } else if (!pipe.empty()) {
        // Nothing more is reported after a fatal error, so the call may be left without its pipe.
        DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
        diagnostics.Report(tokens.front().getLocation(),
                           diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal,
                                                       "a pipe must be given by its name, without operators"));
    }
    mended[count++] = tokens.back();
    preprocessor.EnterTokenStream(std::move(mended), count, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

} // namespace

void PipeArguments::onToken(Preprocessor &preprocessor, const Token &token) {
    bool opensCall = afterBuiltin && token.is(tok::l_paren);
    afterBuiltin = isPipeBuiltin(token);
    if (opensCall)
        mendArgument(preprocessor);
}

} // namespace brood
