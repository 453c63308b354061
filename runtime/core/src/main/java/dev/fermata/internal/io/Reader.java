package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.library.Finished;
import dev.fermata.io.AsyncInput;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import org.jspecify.annotations.Nullable;

/** The reads of one source. They take turns, so that only the first waits for it. */
@SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
public final class Reader implements AsyncInput {
    private final Source source;
    private final Input input;
    private final AsyncLock turns = new AsyncLock();

    public Reader(Source source) {
        this.source = source;
        input = new Input(source);
    }

    @Override
    public Coroutine<byte[]> read(int max) throws IOException {
        return some(atLeast(1, max));
    }

    @Override
    public Coroutine<byte[]> readExactly(int n) throws IOException {
        return exactly(atLeast(0, n));
    }

    @Override
    public Coroutine<Integer> readInto(ByteBuffer target) throws IOException {
        if (target.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        return into(target);
    }

    @Override
    public Coroutine<@Nullable String> readLine(int maxBytes) throws IOException {
        return line(atLeast(0, maxBytes));
    }

    @Override
    public Coroutine<byte[]> readUntil(byte[] separator, int max) throws IOException {
        return until(new Search(separator), atLeast(0, max));
    }

    @Override
    public Coroutine<byte[]> readAll(int max) throws IOException {
        return all(atLeast(0, max));
    }

    private static int atLeast(int least, int bytes) {
        if (bytes < least) {
            throw new IllegalArgumentException("The number of bytes must be " + least + " or more, not " + bytes);
        }
        return bytes;
    }

    @Async
    private Coroutine<byte[]> some(int max) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.size() == 0 && !input.fill()) {
                await(source.whenReadable());
            }
            return result(input.take(Math.min(max, input.size())));
        }
    }

    @Async
    private Coroutine<byte[]> exactly(int count) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.size() < count) {
                if (hasEnded()) {
                    throw new EOFException("The stream ended after " + input.size() + " of " + count + " bytes");
                }
                await(fill());
            }
            return result(input.take(count));
        }
    }

    @Async
    private Coroutine<Integer> into(ByteBuffer target) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            int count = 0;
            while (target.hasRemaining() && (count = input.moveTo(target)) == 0) {
                await(source.whenReadable());
            }
            return result(count);
        }
    }

    @Async
    private Coroutine<@Nullable String> line(int maxBytes) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.textLength() <= maxBytes) {
                if (input.lineLength() < input.size() || hasEnded()) {
                    return input.size() == 0 ? Finished.withValue(null) : result(input.takeLine());
                }
                await(fill());
            }
            throw new IOException("The line is longer than " + maxBytes + " bytes");
        }
    }

    @Async
    private Coroutine<byte[]> until(Search search, int max) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (search.scan(input) <= max) {
                if (search.isFound()) {
                    return result(search.takeFrom(input));
                } else if (hasEnded()) {
                    throw new EOFException("The stream ended after " + input.size() + " bytes, with no separator");
                }
                await(fill());
            }
            throw new IOException("More than " + max + " bytes came before the separator");
        }
    }

    @Async
    private Coroutine<byte[]> all(int max) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.size() <= max) {
                if (hasEnded()) {
                    return result(input.take(input.size()));
                }
                await(fill());
            }
            throw new IOException("The stream is longer than " + max + " bytes");
        }
    }

    private Coroutine<Permit> takeTurn() throws IOException {
        source.checkUsable();
        return turns.acquire();
    }

    /** A close drops the input, which must not pass for the end of the stream. */
    private boolean hasEnded() throws IOException {
        source.checkUsable();
        return input.isComplete();
    }

    /** Waits for more bytes, or for the end of the stream. */
    @Async
    private Coroutine<Void> fill() throws IOException {
        await(source.pace());
        while (!input.fill()) {
            await(source.whenReadable());
        }
        return done();
    }

    @Override
    public void close() {
        source.close();
        input.skip(input.size());
    }
}
