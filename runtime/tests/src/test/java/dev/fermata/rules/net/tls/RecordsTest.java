package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitForMs;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tls;
import dev.fermata.rules.support.Noise;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * TLS, after the handshake.
 *
 * @see "Semantics: A cancelled read loses nothing"
 * @see "Semantics: TLS checks its peer and its end"
 */
final class RecordsTest extends OnLoopback {
    private final Promise<Connection> accepted = new Promise<>();

    /** Returns the client's end. */
    @Async
    private Coroutine<Connection> connect(String protocol) throws IOException {
        Server listening = await(Tls.listen(HOST, 0, server, peer -> {
            accepted.complete(peer);
            return sleep(Double.POSITIVE_INFINITY);
        }));
        return Tls.connect(HOST, listening.port(), client, Keys.only(protocol));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aHundredMegabytesPassWhileReadsAreCancelled(String protocol) {
        check(async(() -> {
            Connection near = await(connect(protocol));
            await(gather(Noise.send(near), new Noise().check(await(accepted))));
        }));
    }

    @Test
    void whatACancelledWriteHadTakenArrivesAndACloseEndsTheWaits() {
        check(async(() -> {
            Connection near = await(connect("TLSv1.3"));
            ByteBuffer flood = ByteBuffer.allocate(64 << 20);
            assertThat(await(failureOf(waitForMs(near.write(flood), 300)))).isInstanceOf(TimeoutError.class);
            Task<Throwable> reading = createTask(failureOf(near.read(1)));
            await(sleep(0));
            near.close();
            assertThat(await(reading)).isInstanceOf(IOException.class);
            assertThat(await(await(accepted).readAll(flood.capacity())).length).isEqualTo(flood.position());
        }));
    }

    @Test
    void aHalfClosedConnectionStillReads() {
        check(async(() -> {
            Connection near = await(connect("TLSv1.3"));
            Connection far = await(accepted);
            await(near.write("question"));
            near.shutdownOutput();
            assertThat(await(failureOf(near.write("more")))).isInstanceOf(IOException.class);
            await(far.write(await(far.readAll(99))));
            far.close();
            assertThat(await(near.readInto(ByteBuffer.allocate(1)))).isEqualTo(1);
            assertThat(await(near.readAll(99))).isEqualTo("uestion".getBytes(UTF_8));
        }));
    }

    @Test
    void anIdleConnectionHoldsNoBuffer() {
        check(async(() -> {
            Connection near = await(connect("TLSv1.3"));
            Connection far = await(accepted);
            await(gather(near.write(new byte[8 << 20]), far.readExactly(8 << 20)));
            await(gather(far.write("ab"), near.readExactly(1)));
            assertThat(bytesHeldBy(near, Collections.newSetFromMap(new IdentityHashMap<>())))
                    .isGreaterThan(0);
            await(near.read(1));
            for (Connection idle : List.of(near, far)) {
                assertThat(bytesHeldBy(idle, Collections.newSetFromMap(new IdentityHashMap<>())))
                        .isEqualTo(0);
            }
        }));
    }

    /** Follows the fields of the classes that make up one connection. */
    private static long bytesHeldBy(Object object, Set<Object> seen) throws IllegalAccessException {
        if (object instanceof byte[] bytes) {
            return bytes.length;
        } else if (object instanceof ByteBuffer buffer) {
            return buffer.capacity();
        } else if (object == null
                || !object.getClass().getName().matches("dev\\.fermata(\\.internal)?\\.(net|io)\\.(?!Sockets).*")
                || !seen.add(object)) {
            return 0;
        }
        long total = 0;
        for (Field field : object.getClass().getDeclaredFields()) {
            field.setAccessible(true);
            total += Modifier.isStatic(field.getModifiers()) ? 0 : bytesHeldBy(field.get(object), seen);
        }
        return total;
    }
}
