package dev.fermata.internal.io;

import dev.fermata.Coroutine;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where a {@link Reader}'s bytes come from. */
public interface Source extends IoResource {
    /** What {@link #receive} returns while nothing has come. */
    ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /**
     * Returns the bytes that have come, which may be more than were wanted, or null at the end of the stream. The caller
     * must copy all of them at once, since the buffer is shared.
     */
    @Nullable
    ByteBuffer receive(int wanted) throws IOException;

    /** Waits until {@link #receive}, which has just returned nothing, may do otherwise. Must be awaited at once. */
    Coroutine<Void> whenReadable();

    /** Ends the waits that are under way, as a close would. */
    void wakeWaiters();
}
