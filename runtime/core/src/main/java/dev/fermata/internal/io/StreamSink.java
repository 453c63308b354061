package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes to a blocking stream, a chunk at a time. */
public final class StreamSink extends BlockingStream implements Sink {
    /** How long a close waits for a cancelled write, before it takes that for stuck. */
    private static final long PATIENCE_MILLIS = 200;

    /** How long plain code waits for a close, which is a loop's default grace. */
    private static final long PLAIN_GRACE_MILLIS = 5000;

    private final OutputStream out;
    private final PendingCall<Boolean> closing = new PendingCall<>("a stream to close");

    /** Whether a task waits for the close, and so takes its failure. */
    private boolean awaited;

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
        call = PendingCall.start("a stream to take its output", () -> {
            out.write(chunk);
            out.flush();
            if (out instanceof PrintStream printer && printer.checkError()) {
                throw new IOException("The PrintStream could not write, and doesn't say why");
            }
            return chunk.length;
        });
        return false;
    }

    @Override
    public Coroutine<Void> whenWritable() {
        return whenCallHasEnded();
    }

    @Async
    @Override
    public Coroutine<Void> closeAndWait() {
        awaited = true;
        close();
        try {
            await(closing.whenDone());
        } catch (CancelledError cancel) {
            awaited = false;
            finishInBackground();
            throw cancel;
        }
        closing.result();
        return done();
    }

    /** A close may still have something to write, such as the trailer of a compressed stream. */
    @Override
    void closeOffTheLoop() {
        PendingCall<Integer> cancelledWrite = call;
        boolean wasWhole = !lastWriteFailed;
        PendingCall.start("a stream to close", () -> closeAfter(cancelledWrite, wasWhole));
        if (hasNoLoop()) {
            finishHere();
        } else if (!awaited && Scheduler.running() != null) {
            finishInBackground();
        }
    }

    private boolean closeAfter(@Nullable PendingCall<Integer> cancelledWrite, boolean wasWhole) {
        if (cancelledWrite != null && !cancelledWrite.endsWithin(PATIENCE_MILLIS)) {
            closing.end(false, null);
        }
        boolean isWhole = wasWhole && (cancelledWrite == null || cancelledWrite.failure() == null);
        try {
            out.close();
            closing.end(true, null);
        } catch (Throwable failure) {
            closing.end(false, isWhole ? failure : null);
        }
        return true;
    }

    /** The JVM could exit before a daemon thread had closed it. */
    private void finishHere() {
        if (closing.endsWithin(PLAIN_GRACE_MILLIS)) {
            if (closing.failure() instanceof IOException failure) {
                throw new UncheckedIOException(failure);
            }
            closing.result();
        }
    }

    private void finishInBackground() {
        BackgroundClose.start("closing a stream", this::failUnlessAwaited, () -> {});
    }

    @Async
    private Coroutine<Void> failUnlessAwaited() {
        await(closing.whenDone());
        if (!awaited) {
            closing.result();
        }
        return done();
    }
}
