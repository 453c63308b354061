package dev.fermata.processor.diagnostics;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.truth.Correspondence;
import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import dev.fermata.processor.ClaimingProcessor;
import dev.fermata.processor.fixture.UserFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;

/** Checks all that a compilation says. */
final class Messages {
    private static final Pattern EXPECTATION = Pattern.compile("// (ERROR|WARNING): (.*)");

    private static final Correspondence<Message, Message> SAYS = Correspondence.from(
            (actual, expected) -> actual.kind == expected.kind
                    && actual.line == expected.line
                    && Pattern.compile(" \\.\\.\\. ")
                            .splitAsStream(expected.text)
                            .allMatch(actual.text::contains),
            "has the kind, line and words of");

    record Message(Diagnostic.Kind kind, long line, String text) {}

    private Messages() {}

    /**
     * There must be one message for each comment like {@code // ERROR: some words ... other words}, on its line, and
     * no other.
     */
    static void assertAsMarked(UserFile file, String... options) {
        assertAsMarked(file, file.compile(options));
    }

    static void assertAsMarked(UserFile file, Compilation compilation) {
        List<Message> expected = new ArrayList<>();
        List<String> lines = file.text().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher mark = EXPECTATION.matcher(lines.get(i));
            if (mark.find()) {
                expected.add(new Message(Diagnostic.Kind.valueOf(mark.group(1)), i + 1, mark.group(2)));
            }
        }
        assertThat(of(compilation)).comparingElementsUsing(SAYS).containsExactlyElementsIn(expected);
    }

    static void assertAsMarked(String members) {
        assertAsMarked(UserFile.withMembers(members));
    }

    /** The messages must be those that javac gives without the processor, which are returned. */
    static List<Message> assertJavacsOwn(UserFile file, String... options) {
        List<Message> plain = of(Compiler.javac()
                .withProcessors(new ClaimingProcessor())
                .withOptions(List.of(options))
                .compile(file.source()));
        assertThat(of(file.compile(options))).containsExactlyElementsIn(plain);
        return plain;
    }

    static List<Message> of(Compilation compilation) {
        return compilation.diagnostics().stream()
                .map(each -> new Message(each.getKind(), each.getLineNumber(), each.getMessage(Locale.ROOT)))
                .toList();
    }
}
