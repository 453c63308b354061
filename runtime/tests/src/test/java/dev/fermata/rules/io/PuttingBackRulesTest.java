package dev.fermata.rules.io;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A discarded read puts its bytes back.
 *
 * @see "Semantics: A cancelled read loses nothing"
 */
final class PuttingBackRulesTest {
    private static final String TEXT = "one\r\ntwo--three\nfour";

    private final AsyncInput in = AsyncInput.of(new ByteArrayInputStream(TEXT.getBytes(UTF_8)));

    /** Drops the values of the reads, once the gate opens. */
    private static Coroutine<?> dropping(Promise<Integer> finished, Promise<Integer> gate, Coroutine<?> read) {
        return gatherSettled(gather(List.<Coroutine<?>>of(read, async(() -> {
            finished.complete(0);
            await(gate);
            throw new IllegalStateException();
        }))));
    }

    /** An empty read takes its turn after the others, and so ends after them. */
    @Async
    private Coroutine<Void> failingAfterTheReads() throws IOException {
        await(sleep(0));
        await(sleep(0));
        await(in.readExactly(0));
        throw new IllegalStateException();
    }

    @Async
    private Coroutine<Void> drop(Coroutine<?>... reads) throws IOException {
        List<Coroutine<?>> all = new ArrayList<>(List.of(reads));
        all.add(failingAfterTheReads());
        await(gatherSettled(gather(all)));
        return done();
    }

    @Async
    private Coroutine<String> rest() throws IOException {
        return result(new String(await(in.readAll(99)), UTF_8));
    }

    @Test
    void everyKindOfReadIsPutBackInOrderWithItsSeparator() {
        ByteBuffer target = ByteBuffer.allocateDirect(3).position(1);
        run(async(() -> {
            await(drop(
                    in.readInto(target),
                    in.readLine(),
                    in.readUntil("--".getBytes(UTF_8), 9),
                    in.read(2),
                    in.readExactly(2),
                    in.readAll(99),
                    in.readLine()));
            assertThat(target.position()).isEqualTo(1);
            assertThat(await(rest())).isEqualTo(TEXT);
        }));
    }

    @Test
    void readsComeBackInTheStreamsOrderWhicheverIsDroppedFirst() {
        run(async(() -> {
            await(in.readExactly(1));
            List<Promise<Integer>> gates = List.of(new Promise<>(), new Promise<>(), new Promise<>());
            Task<?> first = await(holding(in.readExactly(2), gates.get(0)));
            Task<?> second = await(holding(in.readExactly(3), gates.get(1)));
            gates.get(0).complete(0);
            await(first);
            // It takes the bytes on both sides of the second read's.
            Task<?> third = await(holding(in.readExactly(4), gates.get(2)));
            gates.get(1).complete(0);
            await(second);
            gates.get(2).complete(0);
            await(third);
            assertThat(await(rest())).isEqualTo(TEXT.substring(1));
        }));
    }

    @Async
    private static Coroutine<Task<?>> holding(Coroutine<?> read, Promise<Integer> gate) {
        Promise<Integer> finished = new Promise<>();
        Task<?> task = createTask(dropping(finished, gate, read));
        await(finished);
        return result(task);
    }

    @Test
    void aReaderThatIsWaitingGetsThem() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.sink().write(ByteBuffer.wrap("-a;bcd".getBytes(UTF_8)));
        run(async(() -> {
            try (AsyncInput device = AsyncInput.of(Channels.newInputStream(pipe.source()))) {
                await(device.read(1));
                Promise<Integer> gate = new Promise<>();
                await(holding(device.readExactly(2), gate));
                Task<byte[]> waiting = createTask(device.readUntil(new byte[] {';'}, 9));
                await(sleep(0));
                gate.complete(0);
                assertThat(await(waiting)).isEqualTo(new byte[] {'a'});
            }
        }));
        pipe.sink().close();
    }
}
