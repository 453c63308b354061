package dev.fermata.rules.io;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncInput;
import dev.fermata.io.AsyncOutput;
import dev.fermata.rules.support.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Streams, in real time, since virtual time doesn't wait for a stream. Only waits that must time out have a timeout.
 *
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: A cancelled read loses nothing"
 * @see "Semantics: A close delivers what was written"
 */
final class StreamRulesTest {
    private static final byte[] CRLF = {'\r', '\n'};

    private final Loop loop = Loop.create();
    private final Semaphore gate = new Semaphore(0);
    private final List<Throwable> reports = new ArrayList<>();

    @BeforeEach
    void collectReports() {
        loop.setExceptionHandler(
                (source, report) -> reports.add(report.exception().orElseThrow()));
    }

    @AfterEach
    void nothingWasReported() {
        gate.release(100);
        assertThat(reports).isEmpty();
    }

    private static AsyncInput holding(String text) {
        return AsyncInput.of(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    @Async
    private static Coroutine<String> outcomeOf(Coroutine<?> work) {
        try {
            Object value = await(work, IOException.class);
            return result(value instanceof byte[] bytes ? new String(bytes, UTF_8) : "" + value);
        } catch (IOException | TimeoutError e) {
            return result(e.getClass().getSimpleName());
        }
    }

    @Test
    void aTimedOutReadLosesNoBytes() throws IOException {
        Pipe pipe = Pipe.open();
        loop.run(async(() -> {
            try (AsyncInput in = AsyncInput.of(Channels.newInputStream(pipe.source()));
                    AsyncOutput out = AsyncOutput.of(Channels.newOutputStream(pipe.sink()))) {
                await(out.write("$GPS\r"));
                assertThat(await(outcomeOf(waitForMs(in.readUntil(CRLF, 4), 20))))
                        .isEqualTo("TimeoutError");
                await(out.write("\nrest"));
                assertThat(await(outcomeOf(waitForMs(in.readAll(99), 20)))).isEqualTo("TimeoutError");
                assertThat(await(outcomeOf(in.readUntil(CRLF, 4)))).isEqualTo("$GPS");
                assertThat(await(outcomeOf(in.readExactly(4)))).isEqualTo("rest");
            }
        }));
    }

    @ParameterizedTest
    @CsvSource({
        "abc--d, --, 3, abc, d",
        "--d, --, 0, '', d",
        "aaabx, aab, 1, a, x",
        "abababcx, ababc, 2, ab, x",
        "abcd--, --, 3, IOException, abcd--",
        "abcd, --, 3, IOException, abcd",
        "abc-, --, 3, EOFException, abc-",
        "'', --, 3, EOFException, ''"
    })
    void readUntilTakesUpToTheSeparatorOrNothing(String text, String separator, int max, String got, String left) {
        AsyncInput in = holding(text);
        loop.run(async(() -> {
            assertThat(await(outcomeOf(in.readUntil(separator.getBytes(UTF_8), max))))
                    .isEqualTo(got);
            assertThat(await(outcomeOf(in.readAll(99)))).isEqualTo(left);
        }));
    }

    @Test
    void readAllKeepsToItsLimit() {
        AsyncInput in = holding("12345");
        loop.run(async(() -> {
            assertThat(await(outcomeOf(in.readAll(4)))).isEqualTo("IOException");
            assertThat(await(in.readInto(ByteBuffer.allocate(1)))).isEqualTo(1);
            assertThat(await(outcomeOf(in.readAll(4)))).isEqualTo("2345");
        }));
        assertThrows(IllegalArgumentException.class, () -> holding("").readUntil(new byte[0], 1));
    }

    @Test
    void aStreamsFailureIsThrownAndCostsNoBytes() {
        AsyncInput in = AsyncInput.of(new InputStream() {
            private int calls;

            @Override
            public int read() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (++calls == 2) {
                    throw new SocketException();
                }
                bytes[offset] = (byte) ('0' + calls);
                return 1;
            }
        });
        loop.run(async(() -> {
            assertThat(await(outcomeOf(in.readExactly(2)))).isEqualTo("SocketException");
            assertThat(await(outcomeOf(in.readExactly(2)))).isEqualTo("13");
        }));
    }

    @Test
    void aStuckStreamHoldsUpNoCancelCloseOrOtherStream() {
        loop.run(async(() -> {
            for (int stream = 0; stream < 70; stream++) {
                AsyncOutput out = AsyncOutput.of(new Stuck());
                assertThat(await(outcomeOf(waitFor(out.write("x"), 0)))).isEqualTo("TimeoutError");
                Task<String> next = createTask(outcomeOf(out.write("y")));
                await(sleep(0));
                out.close();
                assertThat(await(next)).isEqualTo("IOException");
            }
            assertThat(await(holding("tea").readLine())).isEqualTo("tea");
        }));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 600})
    void aCloseThatIsTheLastThingMainDoesStillFinishes(double writeTimeout) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        AsyncOutput out = AsyncOutput.of(new GZIPOutputStream(file));
        loop.run(async(() -> {
            try (out) {
                await(outcomeOf(waitFor(out.write("tea"), writeTimeout)));
            }
        }));
        assertThat(new GZIPInputStream(new ByteArrayInputStream(file.toByteArray())).readAllBytes())
                .isEqualTo("tea".getBytes(UTF_8));
    }

    @Test
    void aCloseThatFailsIsReported() {
        IOException full = new IOException("disk full");
        loop.run(async(() -> AsyncOutput.of(new ByteArrayOutputStream() {
                    @Override
                    public void close() throws IOException {
                        throw full;
                    }
                })
                .close()));
        assertThat(reports).containsExactly(full);
        reports.clear();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @EnabledOnOs(OS.LINUX)
    void aDeviceThatIsClosedAndReopenedLosesNothing(boolean classic, @TempDir Path folder) throws Exception {
        Path device = folder.resolve("device");
        assertThat(new ProcessBuilder("mkfifo", device.toString()).start().waitFor())
                .isEqualTo(0);
        try (RandomAccessFile sender = new RandomAccessFile(device.toFile(), "rw")) {
            loop.run(async(() -> {
                InputStream stream = classic ? new FileInputStream(device.toFile()) : Files.newInputStream(device);
                try (AsyncInput first = AsyncInput.of(stream)) {
                    assertThat(await(outcomeOf(waitForMs(first.read(1), 50)))).isEqualTo("TimeoutError");
                }
                await(toThread(stream::close));
                try (AsyncInput second = AsyncInput.of(Files.newInputStream(device))) {
                    sender.writeBytes("one\n");
                    assertThat(await(second.readLine())).isEqualTo("one");
                }
            }));
        }
    }

    @Test
    void aReadOfStandardInputDoesNotHoldUpTheExit() throws Exception {
        try (ChildJvm child = ChildJvm.start("-Xmx64m", ReadsStandardInput.class)) {
            assertThat(child.linesUntilExit(0)).containsExactly("TimeoutError");
        }
    }

    static final class ReadsStandardInput {
        private ReadsStandardInput() {}

        public static void main(String[] args) throws IOException {
            System.out.println(run(outcomeOf(waitForMs(AsyncInput.of(System.in).readLine(), 20))));
        }
    }

    private final class Stuck extends ByteArrayOutputStream {
        @Override
        public synchronized void flush() {
            gate.acquireUninterruptibly();
        }

        @Override
        public synchronized void close() {}
    }
}
