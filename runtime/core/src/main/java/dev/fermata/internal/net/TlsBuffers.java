package dev.fermata.internal.net;

import dev.fermata.internal.io.IoResource;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The working space of all the TLS connections of a thread, which nothing holds across an await. It is on the heap, where the
 * JDK's ciphers are fastest.
 */
record TlsBuffers(ByteBuffer incoming, ByteBuffer plain, ByteBuffer outgoing) {
    /** Above the largest record, with the JDK's allowance for peers that exceed the standard. */
    static final int RECORD_BYTES = 34 * 1024;

    /** It holds only the JDK's classes, so that a container's thread doesn't keep ours loaded. */
    private static final ThreadLocal<List<ByteBuffer>> OF_THREAD = ThreadLocal.withInitial(() -> List.of(
            ByteBuffer.allocate(IoResource.CHUNK_BYTES),
            ByteBuffer.allocate(IoResource.CHUNK_BYTES + RECORD_BYTES),
            ByteBuffer.allocate(IoResource.CHUNK_BYTES)));

    static TlsBuffers get() {
        List<ByteBuffer> own = OF_THREAD.get();
        return new TlsBuffers(own.get(0), own.get(1), own.get(2));
    }

    /** Returns a connection's own buffer, with the bytes of both. It grows in proportion, so small pieces take linear time. */
    static ByteBuffer join(@Nullable ByteBuffer own, ByteBuffer more) {
        if (own == null) {
            return ByteBuffer.allocate(more.remaining()).put(more).flip();
        }
        if (more.remaining() > own.capacity() - own.limit()) {
            return ByteBuffer.allocate(2 * own.remaining() + more.remaining())
                    .put(own)
                    .put(more)
                    .flip();
        }
        int end = own.limit();
        return own.limit(end + more.remaining()).put(end, more, more.position(), more.remaining());
    }
}
