package dev.fermata.net;

import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Poller;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A loop's selector, and the one native buffer that all its reads and writes pass through. */
final class Sockets implements Poller {
    static final int CHUNK_BYTES = 64 * 1024;

    /** How long a busy loop goes without looking at its sockets. */
    private static final long POLL_NANOS = 100_000;

    final Scheduler scheduler;
    final Selector selector;
    final ByteBuffer transfer = ByteBuffer.allocateDirect(CHUNK_BYTES);
    private long lastPoll = System.nanoTime();

    private Sockets(Scheduler scheduler) {
        this.scheduler = scheduler;
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Sockets of(Scheduler scheduler) throws IOException {
        try {
            return (Sockets) scheduler.poller(() -> new Sockets(scheduler));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void idle(long nanos) {
        try {
            if (nanos <= 0) {
                selector.selectNow(Sockets::dispatch);
            } else {
                selector.select(
                        Sockets::dispatch, nanos == Nanos.FOREVER ? 0 : TimeUnit.NANOSECONDS.toMillis(nanos - 1) + 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        lastPoll = System.nanoTime();
    }

    private static void dispatch(SelectionKey key) {
        ((Endpoint) key.attachment()).ready(key.readyOps());
    }

    @Override
    public void pollIfDue() {
        if (System.nanoTime() - lastPoll >= POLL_NANOS) {
            idle(0);
        }
    }

    @Override
    public boolean wake() {
        selector.wakeup();
        return true;
    }

    @Override
    public boolean isAwaited() {
        return selector.keys().stream().anyMatch(key -> ((Endpoint) key.attachment()).isAwaited());
    }

    /** Closes the sockets that the program left open, too. */
    @Override
    public void close() {
        for (SelectionKey key : List.copyOf(selector.keys())) {
            Endpoint.closeQuietly(key.channel());
        }
        Endpoint.closeQuietly(selector);
    }
}
