#include "captures.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace brood {
namespace {

// Feeds the parser tokens that all lie where `name` does. Each tok::identifier stands for `name`.
void inject(Preprocessor &preprocessor, const Token &name, ArrayRef<tok::TokenKind> kinds) {
    auto tokens = std::make_unique<Token[]>(kinds.size());
    for (size_t i = 0; i < kinds.size(); i++) {
        tokens[i] = name;
        tokens[i].setKind(kinds[i]);
        if (kinds[i] == tok::identifier)
            continue;
        const char *keyword = kinds[i] == tok::kw_typeof_unqual ? "__typeof_unqual__" : tok::getKeywordSpelling(kinds[i]);
        tokens[i].setIdentifierInfo(keyword ? preprocessor.getIdentifierInfo(keyword) : nullptr);
    }
    preprocessor.EnterTokenStream(std::move(tokens), kinds.size(), /*DisableMacroExpansion=*/true,
                                  /*IsReinject=*/true);
}

// Turns the token x, which the parser is about to get, into the placeholder
//     *(QUALIFIERS typeof_unqual(x) *)((void)x, sizeof x)
// in parentheses. It captures x and has its type, with other qualifiers.
void wrap(Preprocessor &preprocessor, Token &name, ArrayRef<tok::TokenKind> qualifiers) {
    using namespace tok;
    SmallVector<TokenKind> kinds = {star, l_paren};
    kinds.append(qualifiers.begin(), qualifiers.end());
    kinds.append({kw_typeof_unqual, l_paren, identifier, r_paren, star, r_paren,
                  l_paren, l_paren, kw_void, r_paren, identifier, comma, kw_sizeof, identifier, r_paren, r_paren});
    inject(preprocessor, name, kinds);
    name.setKind(l_paren);
    name.setIdentifierInfo(nullptr);
}

class Mender : public ASTConsumer {
public:
    explicit Mender(const std::set<SourceLocation> &placeholders) : placeholders(placeholders) {}

    void Initialize(ASTContext &initial) override { context = &initial; }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        if (placeholders.empty())
            return true;
        for (Decl *declaration : group) {
            auto *variable = dyn_cast<VarDecl>(declaration);
            visit(variable ? variable->getInit() : declaration->getBody());
        }
        return true;
    }

private:
    void visit(Stmt *statement) {
        if (!statement)
            return;
        if (auto *block = dyn_cast<BlockExpr>(statement))
            return visit(block->getBody());
        auto *cast = dyn_cast<CStyleCastExpr>(statement);
        if (cast && placeholders.count(cast->getLParenLoc()) && cast->getCastKind() == CK_IntegralToPointer)
            return mend(*cast);
        for (Stmt *child : statement->children())
            visit(child);
    }

    // Makes the placeholder's cast convert &x.
    void mend(CStyleCastExpr &placeholder) {
        auto *comma = cast<BinaryOperator>(placeholder.getSubExpr()->IgnoreParenImpCasts());
        Expr *variable = comma->getLHS()->IgnoreParenCasts();
        placeholder.setSubExpr(UnaryOperator::Create(*context, variable, UO_AddrOf,
                                                     context->getPointerType(variable->getType()), VK_PRValue,
                                                     OK_Ordinary, variable->getExprLoc(), false, {}));
        placeholder.setCastKind(CK_AddressSpaceConversion);
    }

    const std::set<SourceLocation> &placeholders;
    ASTContext *context = nullptr;
};

} // namespace

void CaptureAddresses::startParse() {
    tokens.clear();
    placeholders.clear();
    foundMore = false;
}

void CaptureAddresses::onToken(Preprocessor &preprocessor, const Token &token) {
    if (auto found = wrapped.find(tokens.size()); found != wrapped.end() && token.is(tok::identifier)) {
        SmallVector<tok::TokenKind> qualifiers = {found->second.isLocal ? tok::kw___local : tok::kw___private};
        if (found->second.isConst)
            qualifiers.push_back(tok::kw_const);
        if (found->second.isVolatile)
            qualifiers.push_back(tok::kw_volatile);
        placeholders.insert(token.getLocation());
        wrap(preprocessor, const_cast<Token &>(token), qualifiers); // the parser's own, writable token
    }
    tokens.push_back(token.getLocation());
}

void CaptureAddresses::observe(const Diagnostic &diagnostic) {
    if (diagnostic.getID() == diag::err_opencl_taking_address_capture)
        request(diagnostic.getLocation(), {/*isLocal=*/false, /*isConst=*/true, /*isVolatile=*/false});
}

void CaptureAddresses::seeByReference(const DeclRefExpr &array) {
    QualType element = array.getDecl()->getASTContext().getBaseElementType(array.getDecl()->getType());
    request(array.getLocation(),
            {element.getAddressSpace() == LangAS::opencl_local, element.isConstQualified(), element.isVolatileQualified()});
}

void CaptureAddresses::request(SourceLocation token, Qualifiers qualifiers) {
    auto found = std::find(tokens.rbegin(), tokens.rend(), token);
    if (found != tokens.rend() && wrapped.insert_or_assign(tokens.rend() - found - 1, qualifiers).second)
        foundMore = true;
}

std::unique_ptr<ASTConsumer> CaptureAddresses::mender() { return std::make_unique<Mender>(placeholders); }

} // namespace brood
