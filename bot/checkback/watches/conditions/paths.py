"""The JSONPath library, with whole numbers read exactly. It is slow to load."""

from jsonpath_rfc9535 import JSONPathEnvironment, Parser
from jsonpath_rfc9535.filter_expressions import Expression, IntegerLiteral
from jsonpath_rfc9535.tokens import TokenStream


class _ExactParser(Parser):
    def parse_integer_literal(self, stream: TokenStream) -> Expression:
        """The library goes by way of a float, which turns a 19-digit id into its neighbour."""
        token, rounded = stream.current, super().parse_integer_literal(stream)
        plain = token.value.lstrip("-").isdigit()
        return IntegerLiteral(token, int(token.value)) if plain else rounded


class _Environment(JSONPathEnvironment):
    parser_class = _ExactParser


compiled = _Environment().compile
