package dev.fermata.demo.kv;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.net.ProtocolException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Redis 7.0 splits and refuses these lines in the same way. */
final class InlineCommandTest {
    static Stream<Arguments> lines() {
        return Stream.of(
                arguments(" \ta\rb  c\t", List.of("a", "b", "c")),
                arguments("\"a b\" '' \"\"", List.of("a b", "", "")),
                arguments("a\"b c\" a'b c'", List.of("ab c", "ab c")),
                arguments("\"'\" '\"'", List.of("'", "\"")),
                arguments("\"\\n\\r\\t\\b\\a\\\\\\\"\\q\"", List.of("\n\r\t\b\007\\\"q")),
                arguments("\"\\x41\\xfF\\x4\\xzz\\X41\"", List.of("A\377x4xzzX41")),
                arguments("'a\\'b\\n\\\\c'", List.of("a'b\\n\\\\c")),
                arguments("a\\n \001a\034", List.of("a\\n", "\001a\034")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("lines")
    void splitsAtGapsOutsideQuotes(String line, List<String> words) throws ProtocolException {
        assertThat(InlineCommand.split(line)).isEqualTo(words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\"a", "'a", "a\"", "\"a\\", "\"a\\\"", "\"\\x4", "'a\\\\'", "\"a\"b", "'a'b", "\"a\"\"b\""})
    void refusesUnbalancedQuotes(String line) {
        assertThat(assertThrows(ProtocolException.class, () -> InlineCommand.split(line)))
                .hasMessageThat()
                .startsWith("unbalanced quotes");
    }
}
