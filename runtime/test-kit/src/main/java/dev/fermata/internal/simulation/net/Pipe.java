package dev.fermata.internal.simulation.net;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a connection. Each packet that arrives brings the oldest segment, so delays can't reorder the bytes.
 *
 * <p>TLS's ciphertext differs from run to run in its length too. So it is never split, and counts as the data inside it.
 */
final class Pipe {
    private static final int WINDOW = 256 * 1024;

    /** How much of a segment's weight one read takes in. */
    private static final int READ_WEIGHT = 32 * 1024;

    enum End {
        FINISHED,
        RESET
    }

    private static final class Segment {
        byte[] bytes;
        final int weight;
        final @Nullable End end;

        Segment(byte[] bytes, int weight, @Nullable End end) {
            this.bytes = bytes;
            this.weight = weight;
            this.end = end;
        }
    }

    private final Links links;
    private final String from;
    private final String to;
    private final Runnable onArrival;
    private final Deque<Segment> onTheWay = new ArrayDeque<>();
    private final Queue<Segment> arrived = new ArrayDeque<>();
    private int unread;

    /** The rest of a split comes a little later, or the pieces would mostly be joined again. */
    private int lag;

    private boolean lastWasSplit;

    boolean isEncrypted;

    /** What has come after the last bytes. A reset may follow a finish, and only writers then notice it. */
    boolean finished;

    boolean reset;

    Pipe(Links links, String from, String to, Runnable onArrival) {
        this.links = links;
        this.from = from;
        this.to = to;
        this.onArrival = onArrival;
    }

    int room() {
        return WINDOW - unread;
    }

    boolean hasArrived() {
        return !arrived.isEmpty();
    }

    /** Returns how many of the bytes the next segment should have. */
    int nextSize(int bytes) {
        int size = links.split(from, to, bytes);
        lag = lastWasSplit ? lag % Links.MAX_LAG + 1 : 0;
        lastWasSplit = size < bytes;
        return size;
    }

    void send(ByteBuffer source, int count, int weight) {
        byte[] bytes = new byte[count];
        source.get(bytes);
        unread += weight;
        add(new Segment(bytes, weight, null));
    }

    /** Adds to the segment that was sent last, which can't have arrived. */
    void extend(ByteBuffer source) {
        Segment last = onTheWay.getLast();
        last.bytes = ByteBuffer.allocate(last.bytes.length + source.remaining())
                .put(last.bytes)
                .put(source)
                .array();
    }

    void end(End how, boolean mayLoseBytes) {
        if (mayLoseBytes && !onTheWay.isEmpty() && links.losesUndelivered(from, to)) {
            onTheWay.clear();
        }
        add(new Segment(new byte[0], 0, how));
    }

    private void add(Segment segment) {
        onTheWay.add(segment);
        links.carry(from, to, lag, this::arrive);
    }

    private void arrive() {
        Segment segment = onTheWay.poll();
        if (segment != null) {
            finished |= segment.end == End.FINISHED;
            reset |= segment.end == End.RESET;
            if (segment.end == null) {
                arrived.add(segment);
                links.story.message(
                        from,
                        to,
                        () -> isEncrypted ? segment.weight + " bytes, encrypted" : Excerpts.of(segment.bytes));
            }
            onArrival.run();
        }
    }

    /** Joins segments that have arrived. */
    ByteBuffer take() {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (int weight = 0; weight < READ_WEIGHT && !arrived.isEmpty(); ) {
            Segment segment = arrived.remove();
            joined.writeBytes(segment.bytes);
            weight += segment.weight;
            unread -= segment.weight;
        }
        return ByteBuffer.wrap(joined.toByteArray());
    }
}
