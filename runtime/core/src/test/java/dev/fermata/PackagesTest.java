package dev.fermata;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What each internal package may use, besides the classes of {@code dev.fermata} itself. */
final class PackagesTest {
    private static final Path INTERNAL = Path.of("src/main/java/dev/fermata/internal");

    /** Each names only those above it, so there is no circle. A name with a dot in front is a package of the API. */
    private static final String ALLOWED = """
            engine:
            context:   engine
            inspect:   engine
            monitor:   engine context inspect
            driver:    engine inspect
            primitive: engine context
            loop:      engine context inspect monitor driver primitive
            bridge:    engine context inspect primitive loop
            scope:     engine primitive loop bridge
            machine:   engine context inspect primitive bridge
            flow:      engine context inspect primitive loop bridge machine .sync
            io:        engine primitive loop bridge .sync .io
            net:       engine primitive loop bridge io .sync .net
            """;

    private static final Pattern COMMENT_OR_STRING = Pattern.compile("(?s)/\\*.*?\\*/|//[^\\n]*|\"[^\"\\n]*\"");
    private static final Pattern PACKAGE =
            Pattern.compile("dev\\.fermata(?:\\.internal\\.|(?=\\.))(\\.?[a-z]+)\\.[A-Z]");

    private final Map<String, List<String>> allowed = new LinkedHashMap<>();

    PackagesTest() {
        ALLOWED.lines()
                .map(line -> List.of(line.split(":? +|:", 0)))
                .forEach(words -> allowed.put(words.get(0), words));
    }

    @Test
    void theTableHasEachPackageAndNoCircle() throws IOException {
        assertThat(namesIn(INTERNAL)).containsExactlyElementsIn(allowed.keySet());
        List<String> known = new ArrayList<>(List.of(".sync", ".io", ".net"));
        allowed.forEach((name, uses) -> {
            known.add(name);
            assertThat(known).containsAtLeastElementsIn(uses);
        });
    }

    @Test
    void eachPackageUsesOnlyWhatItMay() throws IOException {
        for (String name : allowed.keySet()) {
            for (String file : namesIn(INTERNAL.resolve(name))) {
                List<String> used = PACKAGE.matcher(codeOf(name, file))
                        .results()
                        .map(found -> found.group(1))
                        .filter(other -> !other.equals(".annotations"))
                        .distinct()
                        .toList();
                assertWithMessage("What %s/%s may use", name, file)
                        .that(allowed.get(name))
                        .containsAtLeastElementsIn(used);
            }
        }
    }

    @Test
    void theEngineUsesNoClassOfTheApi() throws IOException {
        for (String file : namesIn(INTERNAL.resolve("engine"))) {
            assertWithMessage(file).that(codeOf("engine", file)).doesNotContainMatch("dev\\.fermata\\.[A-Z]");
        }
    }

    @Test
    void theSchedulerHasNoPublicFieldButConstants() {
        for (Field field : Scheduler.class.getFields()) {
            assertWithMessage(field.getName())
                    .that(Modifier.isStatic(field.getModifiers()))
                    .isTrue();
        }
    }

    @Test
    void ofTheInternalPackagesOnlyThatForGeneratedCodeIsExportedToAll() {
        ModuleDescriptor module = ModuleFinder.of(Path.of("target/classes"))
                .find("dev.fermata")
                .orElseThrow()
                .descriptor();

        assertThat(module.exports().stream()
                        .filter(export -> !export.isQualified())
                        .map(ModuleDescriptor.Exports::source)
                        .filter(name -> name.contains("internal")))
                .containsExactly("dev.fermata.internal.machine");
    }

    private static String codeOf(String folder, String file) throws IOException {
        return COMMENT_OR_STRING
                .matcher(Files.readString(INTERNAL.resolve(folder).resolve(file)))
                .replaceAll("");
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }
}
