package dev.fermata.internal.io;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;

/** Anything that does I/O for the tasks of one loop. None of its methods blocks. */
public interface IoResource {
    /** The most bytes that move in one call. */
    int CHUNK_BYTES = 64 * 1024;

    /** Throws if it is closed, or if this is not its loop's thread. */
    void checkUsable() throws IOException;

    /** Comes before each call that may finish at once, and yields now and then so that such calls don't hold the loop. */
    Coroutine<Void> pace();

    /** The usual {@link #pace}. */
    static Coroutine<Void> paceOn(Scheduler scheduler) {
        // A call of the system takes much longer than an item of a stream.
        return scheduler.spend(4) ? Asyncio.sleep(0) : Asyncio.done();
    }

    /** Also ends every wait for it. A second call does nothing. */
    void close();
}
