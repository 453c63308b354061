package dev.fermata.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The bytes that have left a source and not yet reached a reader. A read takes them only as it ends, so a cancel loses
 * none. While there are none it holds no buffer, which keeps idle connections small.
 */
final class InputBuffer {
    private static final byte[] NONE = new byte[0];

    /** Leaves room in an array for whatever one more call of the source returns. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - (1 << 20);

    private final Source source;
    private final StreamOffsets places = new StreamOffsets();
    private byte[] bytes = NONE;
    private int start;
    private int end;

    /** How many of the bytes are known to hold no line feed. */
    private int scanned;

    private boolean complete;

    /** How often bytes have been put back, and whether {@link #fill} has yet to tell of the last time. */
    private int revision;

    private boolean revised;

    InputBuffer(Source source) {
        this.source = source;
    }

    int size() {
        return end - start;
    }

    byte get(int index) {
        return bytes[start + index];
    }

    /** Whether the stream has no more bytes than those held here. */
    boolean isComplete() {
        return complete;
    }

    /** It changes when bytes are put back, which voids what a search has seen. */
    int revision() {
        return revision;
    }

    /** Reads from the source, and returns false if there is nothing new. */
    boolean fill() throws IOException {
        if (revised) {
            revised = false;
            return true;
        }
        if (size() > MAX_BYTES) {
            throw new IOException("One read can't hold more than " + MAX_BYTES + " bytes");
        }
        return append(receive(IoResource.CHUNK_BYTES)) || complete;
    }

    /** Moves the bytes that have come, if any, to a target that has room, and returns their places. */
    List<StreamOffsets.Run> moveTo(ByteBuffer target) throws IOException {
        if (size() > 0) {
            int count = Math.min(size(), target.remaining());
            target.put(bytes, start, count);
            return take(count).runs();
        }
        ByteBuffer received = receive(target.remaining());
        int count = Math.min(received.remaining(), target.remaining());
        target.put(target.position(), received, received.position(), count).position(target.position() + count);
        append(received.position(received.position() + count));
        return places.take(count);
    }

    private ByteBuffer receive(int wanted) throws IOException {
        source.checkUsable();
        ByteBuffer received = complete ? null : source.receive(wanted);
        complete = received == null;
        return received == null ? Source.NOTHING : received;
    }

    private boolean append(ByteBuffer received) {
        int count = received.remaining();
        if (count == 0) {
            return false;
        }
        if (count > bytes.length - end) {
            int size = size();
            byte[] larger = new byte[(int) Math.min(MAX_BYTES, 2L * size) + count];
            System.arraycopy(bytes, start, larger, 0, size);
            bytes = larger;
            start = 0;
            end = size;
        }
        received.get(bytes, end, count);
        end += count;
        return true;
    }

    TakenBytes take(int count) {
        TakenBytes piece = new TakenBytes(bytes, start, places.take(count));
        skip(count);
        return piece;
    }

    /** Undoes a take. It copies, since other pieces may share the array. */
    void putBack(TakenBytes piece) {
        int from = piece.from();
        for (StreamOffsets.Run run : piece.runs()) {
            if (run.length() > 0) {
                int before = places.putBack(run);
                bytes = ByteBuffer.allocate(size() + run.length())
                        .put(bytes, start, before)
                        .put(piece.array(), from, run.length())
                        .put(bytes, start + before, size() - before)
                        .array();
                start = 0;
                end = bytes.length;
                from += run.length();
                scanned = 0;
                revision++;
                revised = true;
                source.wakeWaiters();
            }
        }
    }

    /** How many bytes come before the first line feed, which is all of them if there is none. */
    int lineLength() {
        while (scanned < size() && get(scanned) != '\n') {
            scanned++;
        }
        return scanned;
    }

    /** As {@link #lineLength}, less a carriage return that ends the line or may yet. */
    int textLength() {
        int length = lineLength();
        boolean ends = length < size() || !complete;
        return ends && length > 0 && get(length - 1) == '\r' ? length - 1 : length;
    }

    /** Drops all that it holds. */
    void clear() {
        take(size());
    }

    private void skip(int count) {
        start += count;
        scanned = Math.max(0, scanned - count);
        if (start == end) {
            bytes = NONE;
            start = 0;
            end = 0;
            revised = false;
        }
    }
}
