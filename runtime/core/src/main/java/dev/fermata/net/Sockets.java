package dev.fermata.net;

import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Poller;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A loop's selector, and the one native buffer that all its reads and writes pass through. */
final class Sockets implements Poller {
    static final int CHUNK_BYTES = 64 * 1024;

    /** How long a busy loop goes without looking at its sockets. */
    private static final long POLL_NANOS = 100_000;

    /** How many calls in a row a task may make before the others get a turn. */
    private static final int CALLS_PER_TURN = 32;

    final Scheduler scheduler;
    final Selector selector;
    final ByteBuffer transfer = ByteBuffer.allocateDirect(CHUNK_BYTES);

    /** What this loop has sent to others. A loop that gives up on its tasks still closes those that nobody took. */
    final Set<Transit> inTransit = new HashSet<>();

    private long lastPoll = System.nanoTime();

    /** The calls that have been made in the job with this number. */
    private long job;

    private int calls;

    private Sockets(Scheduler scheduler) throws IOException {
        this.scheduler = scheduler;
        // JDK 17 needs a free descriptor to close its first socket, and could never close another if it had none then.
        SocketChannel.open().close();
        selector = Selector.open();
    }

    /** Those of the running loop, which the first call opens. */
    static Sockets current() throws IOException {
        Scheduler scheduler = Scheduler.of(Fibers.current());
        if (scheduler.isHosted()) {
            throw new IllegalStateException(
                    "Fermata's sockets need a loop that owns its thread, and this one is hosted by"
                            + " Loop.on(...). Use the host's own networking and await its futures, or a loop from Loop.create().");
        }
        if (scheduler.poller == null) {
            scheduler.poller = new Sockets(scheduler);
            scheduler.inbox.wakeThrough(scheduler.poller);
        }
        return (Sockets) scheduler.poller;
    }

    /** Counts a call, and yields now and then, so that I/O which always finishes at once doesn't hold the loop. */
    Coroutine<Void> pace() {
        calls = job == scheduler.jobsRun ? calls + 1 : 1;
        job = scheduler.jobsRun;
        return calls > CALLS_PER_TURN ? sleep(0) : done();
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
    public void wake() {
        selector.wakeup();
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
        List.copyOf(inTransit).forEach(Transit::closeUnlessTaken);
        Endpoint.closeQuietly(selector);
    }
}
