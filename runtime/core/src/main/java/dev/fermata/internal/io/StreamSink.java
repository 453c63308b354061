package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Scheduler;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Writes to a blocking stream, a chunk at a time. */
public final class StreamSink extends BlockingStream implements Sink {
    /** How long a close waits for a cancelled write, before it takes that for stuck. */
    private static final long PATIENCE_MILLIS = 200;

    private final OutputStream out;

    /** After a failed write, a buffered stream's close fails in the same way, which is no news. */
    private boolean lastWriteFailed;

    public StreamSink(OutputStream out) {
        this.out = out;
    }

    @Override
    public boolean send(ByteBuffer bytes) {
        if (call != null && !call.isDone()) {
            return false;
        }
        if (call != null) {
            lastWriteFailed = true;
            takeOutcome();
            lastWriteFailed = false;
        }
        if (!bytes.hasRemaining()) {
            return true;
        }
        // A copy, since the thread goes on after a cancel has given the caller its buffer back.
        byte[] chunk = new byte[Math.min(CHUNK_BYTES, bytes.remaining())];
        bytes.get(chunk);
        call = Pending.start("a stream to take its output", () -> {
            out.write(chunk);
            out.flush();
            return chunk.length;
        });
        return false;
    }

    @Override
    public Coroutine<Void> whenWritable() {
        return whenCallHasEnded();
    }

    /** A close may still have something to write, such as the trailer of a compressed stream. */
    @Override
    void closeOffTheLoop() {
        Pending<Integer> cancelledWrite = call;
        boolean wasWhole = !lastWriteFailed;
        Pending<Boolean> closed = new Pending<>("a stream to close");
        Pending.start("a stream to close", () -> {
            if (!wasWhole || (cancelledWrite != null && !cancelledWrite.succeedsWithin(PATIENCE_MILLIS))) {
                closed.end(false, null);
            }
            try {
                out.close();
                closed.end(true, null);
            } catch (Throwable failure) {
                closed.end(null, failure);
            }
            return true;
        });
        if (Scheduler.running() != null) {
            Lingering.start("closing a stream", () -> outcomeOf(closed), () -> {});
        }
    }

    @Async
    private static Coroutine<Void> outcomeOf(Pending<?> close) {
        await(close.whenDone());
        close.result();
        return done();
    }
}
