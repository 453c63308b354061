package dev.fermata.rules.support;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitAll;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncInput;
import dev.fermata.io.AsyncOutput;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/** Sends seeded bytes, and checks them at the other end with reads that are cancelled at random. */
public final class Noise {
    private static final int BLOCK = 1_000_003;
    private static final int BLOCKS = 100;
    private static final byte[] BYTES = new byte[BLOCK];

    static {
        new Random(1).nextBytes(BYTES);
    }

    private final Random random = new Random(2);
    private long received;
    private int cancelled;

    /** Sends 100 MB. */
    @Async
    public static Coroutine<Void> send(AsyncOutput out) throws IOException {
        for (int block = 0; block < BLOCKS; block++) {
            await(out.write(BYTES));
        }
        out.close();
        return done();
    }

    @Async
    public Coroutine<Void> check(AsyncInput in) throws IOException {
        while (received < (long) BLOCK * BLOCKS) {
            int size = (int) Math.min(1 + random.nextInt(150_000), (long) BLOCK * BLOCKS - received);
            Task<byte[]> read = createTask(random.nextBoolean() ? in.read(size) : in.readExactly(size));
            if (random.nextBoolean()) {
                for (int turns = random.nextInt(4); turns > 0; turns--) {
                    await(sleep(0));
                }
                read.cancel();
            }
            await(waitAll(List.of(read)));
            if (read.isCancelled()) {
                cancelled++;
            } else {
                compare(read.resultNow());
            }
        }
        assertThat(await(in.read(1))).isEmpty();
        assertThat(cancelled).isGreaterThan(100);
        return done();
    }

    private void compare(byte[] bytes) {
        assertThat(bytes.length).isGreaterThan(0);
        for (byte next : bytes) {
            if (next != BYTES[(int) (received++ % BLOCK)]) {
                throw new AssertionError("Byte " + received + " is wrong");
            }
        }
    }
}
