package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a source file is saved, it has the same behaviour and line numbers. */
final class SavedFormsTest {
    private static final UserFile FILE = UserFile.withMembers("""
            @Async static Coroutine<String> größe(int \\u0061nzahl) {
              String maß = await(later("$L $$ */ ü ~")); /* ~ */
              maß += await(later(anzahl // ~ \\u000a + 1
                  )) + await(later("\\\\u000a"));
                    maß += await(later(\"""
               one
                    two \\
              three\"""));
              \\u0061wait(sleep(0));
              throw new IllegalStateException(ma\\u00df); // throw
            }
            static Object probe() {
              try {
                return run(async(() ->
                    await(größe(1)))); // await
              } catch (IllegalStateException e) {
                return List.of(e.getMessage(), e.getStackTrace()[0].getLineNumber(), e.getStackTrace()[1].getLineNumber());
              }
            }
            """);

    private static final String MESSAGE = "$L $$ */ ü ~2\\u000a one\n      two three";

    @TempDir
    private Path folder;

    private void assertUnchanged(String text, Charset encoding, String message) throws Exception {
        DiskBuild build = DiskBuild.of(folder.resolve("my project"), new UserFile(text), encoding);
        assertThat(build.probe()).isEqualTo(List.of(message, FILE.line("throw"), FILE.line("await")));
        assertThat((List<?>) build.ofReadable(encoding).probe()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void lineEndings(String ending) throws Exception {
        assertUnchanged(FILE.text().replace("\n", ending), UTF_8, MESSAGE);
    }

    @Test
    void tabs() throws Exception {
        assertUnchanged(FILE.text().replace("  ", "\t"), UTF_8, MESSAGE.replace("  ", "\t"));
    }

    @ParameterizedTest
    @ValueSource(ints = {'\f', 0x85, 0x2028, 0x2029, 0xE000, 0xFFFF, 0x1F3B5})
    void oddCharactersInLiteralsAndComments(int codePoint) throws Exception {
        String odd = Character.toString(codePoint);
        assertUnchanged(FILE.text().replace("~", odd), UTF_8, MESSAGE.replace("~", odd));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16", "GB18030"})
    void encodings(String name) throws Exception {
        assertUnchanged(FILE.text(), Charset.forName(name), MESSAGE);
    }

    @Test
    void withoutDebugInformationOnlySuspendedCallersHaveLines() throws Exception {
        assertThat(DiskBuild.of(folder, FILE, "-g:none").probe()).isEqualTo(List.of(MESSAGE, -1, FILE.line("await")));
    }
}
