package dev.fermata.internal.io;

import dev.fermata.Coroutine;
import java.io.IOException;

/** Anything that does I/O for the tasks of one loop. None of its methods blocks. */
public interface Conduit {
    /** The most bytes that move in one call. */
    int CHUNK_BYTES = 64 * 1024;

    /** Throws if it is closed, or if this is not its loop's thread. */
    void checkUsable() throws IOException;

    /** Comes before each call that may finish at once. See {@link Pace}. */
    Coroutine<Void> pace();

    /** Also ends every wait for it. A second call does nothing. */
    void close();
}
