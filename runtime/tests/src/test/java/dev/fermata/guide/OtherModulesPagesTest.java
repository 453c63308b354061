package dev.fermata.guide;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These pages show code that their own modules compile and run. */
final class OtherModulesPagesTest {
    @ParameterizedTest
    @CsvSource({
        "reactor.md, runtime/reactor/src/test",
        "vertx.md, runtime/vertx/src/test",
        "mutiny.md, runtime/mutiny/src/test",
        "simulation.md, processor/tests/src/it/async-test",
        "spring.md, processor/tests/src/it/slow/boot-shop",
        "quarkus.md, processor/tests/src/it/slow/quarkus-shop",
        "service.md, demo/service/src/main"
    })
    void eachExampleIsCodeThatRuns(String page, String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Page.ROOT.resolve(folder))) {
            Page.assertExamplesAreIn(
                    page,
                    files.filter(file -> file.toString().endsWith(".java")).toList());
        }
    }
}
