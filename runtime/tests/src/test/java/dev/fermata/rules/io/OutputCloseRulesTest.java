package dev.fermata.rules.io;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Closing an output.
 *
 * @see "Semantics: A cancelled read loses nothing"
 * @see "Semantics: A close delivers what was written"
 */
final class OutputCloseRulesTest {
    private final IOException full = new IOException("disk full");

    private final OutputStream failsToClose = new ByteArrayOutputStream() {
        @Override
        public void close() throws IOException {
            throw full;
        }
    };

    private static String unzipped(Path file) throws IOException {
        return new String(
                new GZIPInputStream(new ByteArrayInputStream(Files.readAllBytes(file))).readAllBytes(), UTF_8);
    }

    @Test
    void aFileIsWholeAfterItsTry(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("tea.gz");
        for (int round = 0; round < 50; round++) {
            OutputStream stream = new GZIPOutputStream(Files.newOutputStream(file));
            run(async(() -> {
                try (AsyncOutput out = AsyncOutput.of(stream)) {
                    await(out.write("async"));
                }
                assertThat(unzipped(file)).isEqualTo("async");
            }));
            try (AsyncOutput out = AsyncOutput.of(new GZIPOutputStream(Files.newOutputStream(file)))) {
                run(out.write("plain"));
            }
            assertThat(unzipped(file)).isEqualTo("plain");
        }
    }

    @Async
    private Coroutine<Void> save(Coroutine<Void> body) {
        AsyncOutput out = AsyncOutput.of(failsToClose);
        try (out) {
            return body;
        }
    }

    @Test
    void theTryThrowsTheFailureOfTheCloseAndNothingIsReported() {
        Loop loop = Loop.create();
        List<Object> reports = new ArrayList<>();
        loop.setExceptionHandler((source, report) -> reports.add(report));
        assertThat(assertThrows(IOException.class, () -> loop.run(save(done()))))
                .isSameInstanceAs(full);
        assertThat(reports).isEmpty();
    }

    @Test
    void orSuppressesItOnThatOfItsBody() {
        assertThat(assertThrows(IllegalStateException.class, () -> run(save(failed(new IllegalStateException()))))
                        .getSuppressed())
                .asList()
                .contains(full);
    }

    @Test
    void withNoLoopCloseThrowsIt() {
        assertThat(assertThrows(UncheckedIOException.class, AsyncOutput.of(failsToClose)::close))
                .hasCauseThat()
                .isSameInstanceAs(full);
    }

    @Test
    void aPrintStreamHidesNoFailure() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertThrows(
                IOException.class,
                () -> run(AsyncOutput.of(new PrintStream(closed, false, UTF_8)).write("tea")));
    }
}
