package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.primitive.Finished;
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
    private final InputBuffer input;
    private final AsyncLock turns = new AsyncLock();

    public Reader(Source source) {
        this.source = source;
        input = new InputBuffer(source);
    }

    @Override
    public Coroutine<byte[]> read(int max) throws IOException {
        checkAtLeast(1, max);
        return new ReadOperation<>(input, read -> some(read, max));
    }

    @Override
    public Coroutine<byte[]> readExactly(int n) throws IOException {
        checkAtLeast(0, n);
        return new ReadOperation<>(input, read -> exactly(read, n));
    }

    @Override
    public Coroutine<Integer> readInto(ByteBuffer target) throws IOException {
        if (target.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        return new ReadOperation<>(input, read -> into(read, target));
    }

    @Override
    @SuppressWarnings("NullAway") // It can't see that the lambda's type argument is nullable.
    public Coroutine<@Nullable String> readLine(int maxBytes) throws IOException {
        checkAtLeast(0, maxBytes);
        return new ReadOperation<>(input, read -> line(read, maxBytes));
    }

    @Override
    public Coroutine<byte[]> readUntil(byte[] separator, int max) throws IOException {
        SeparatorSearch search = new SeparatorSearch(separator);
        checkAtLeast(0, max);
        return new ReadOperation<>(input, read -> until(read, search, max));
    }

    @Override
    public Coroutine<byte[]> readAll(int max) throws IOException {
        checkAtLeast(0, max);
        return new ReadOperation<>(input, read -> all(read, max));
    }

    private static void checkAtLeast(int least, int bytes) {
        if (bytes < least) {
            throw new IllegalArgumentException("The number of bytes must be " + least + " or more, not " + bytes);
        }
    }

    @Async
    private Coroutine<byte[]> some(ReadOperation<?> read, int max) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.size() == 0 && !input.fill()) {
                await(source.whenReadable());
            }
            int count = Math.min(max, input.size());
            return result(read.take(count).bytes(count));
        }
    }

    @Async
    private Coroutine<byte[]> exactly(ReadOperation<?> read, int count) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.size() < count) {
                if (hasEnded()) {
                    throw new EOFException("The stream ended after " + input.size() + " of " + count + " bytes");
                }
                await(fill());
            }
            return result(read.take(count).bytes(count));
        }
    }

    @Async
    private Coroutine<Integer> into(ReadOperation<?> read, ByteBuffer target) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            int count = 0;
            while (target.hasRemaining() && (count = read.moveTo(target)) == 0) {
                await(source.whenReadable());
            }
            return result(count);
        }
    }

    @Async
    private Coroutine<@Nullable String> line(ReadOperation<?> read, int maxBytes) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.textLength() <= maxBytes) {
                if (input.lineLength() < input.size() || hasEnded()) {
                    return input.size() == 0 ? Finished.withValue(null) : result(takeLine(read));
                }
                await(fill());
            }
            throw new IOException("The line is longer than " + maxBytes + " bytes");
        }
    }

    @Async
    private Coroutine<byte[]> until(ReadOperation<?> read, SeparatorSearch search, int max) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (search.scan(input) <= max) {
                if (search.isFound()) {
                    return result(search.takeWith(read));
                } else if (hasEnded()) {
                    throw new EOFException("The stream ended after " + input.size() + " bytes, with no separator");
                }
                await(fill());
            }
            throw new IOException("More than " + max + " bytes came before the separator");
        }
    }

    @Async
    private Coroutine<byte[]> all(ReadOperation<?> read, int max) throws IOException {
        try (Permit turn = await(takeTurn())) {
            await(source.pace());
            while (input.size() <= max) {
                if (hasEnded()) {
                    int count = input.size();
                    return result(read.take(count).bytes(count));
                }
                await(fill());
            }
            throw new IOException("The stream is longer than " + max + " bytes");
        }
    }

    private String takeLine(ReadOperation<?> read) {
        int length = input.textLength();
        return read.take(Math.min(input.size(), input.lineLength() + 1)).text(length);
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
        input.clear();
    }
}
