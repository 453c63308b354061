package dev.fermata.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/**
 * The bytes that have left a socket and not yet reached a reader. A read takes them only as it ends, so a cancel loses
 * none. While there are none it holds no buffer, which keeps idle connections small.
 */
final class Input {
    private static final byte[] NONE = new byte[0];
    private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

    private final Endpoint endpoint;
    private final SocketChannel channel;
    private byte[] bytes = NONE;
    private int start;
    private int end;

    /** How many of the bytes are known to hold no line feed. */
    private int scanned;

    private boolean peerHasFinished;

    Input(Endpoint endpoint, SocketChannel channel) {
        this.endpoint = endpoint;
        this.channel = channel;
    }

    int size() {
        return end - start;
    }

    /** Whether the stream has no more bytes than those held here. */
    boolean isComplete() {
        return peerHasFinished;
    }

    /** Reads from the socket, and returns false if that has nothing new. */
    boolean fill() throws IOException {
        ByteBuffer transfer = endpoint.sockets.transfer.clear();
        int count = receive(transfer.limit(Math.min(transfer.capacity(), MAX_ARRAY - size())));
        if (count > 0) {
            makeRoom(count);
            transfer.get(0, bytes, end, count);
            end += count;
        }
        return count != 0;
    }

    /** Moves bytes to a target that has room. Returns how many: 0 if there are none yet, and -1 at the end. */
    int moveTo(ByteBuffer target) throws IOException {
        if (size() == 0 && target.isDirect()) {
            return receive(target);
        }
        if (size() == 0) {
            ByteBuffer transfer = endpoint.sockets.transfer.clear();
            int count = receive(transfer.limit(Math.min(transfer.capacity(), target.remaining())));
            target.put(transfer.flip());
            return count;
        }
        int count = Math.min(size(), target.remaining());
        target.put(bytes, start, count);
        skip(count);
        return count;
    }

    private int receive(ByteBuffer direct) throws IOException {
        if (peerHasFinished) {
            return -1;
        }
        if (!endpoint.mayHaveInput) {
            return 0;
        }
        int count = channel.read(direct);
        peerHasFinished = count < 0;
        endpoint.mayHaveInput = !direct.hasRemaining();
        return count;
    }

    private void makeRoom(int count) {
        if (count > bytes.length - end) {
            int size = size();
            bytes = Arrays.copyOfRange(bytes, start, (int) Math.min(MAX_ARRAY, start + 2L * size + count));
            start = 0;
            end = size;
        }
    }

    byte[] take(int count) {
        byte[] taken = count == bytes.length ? bytes : Arrays.copyOfRange(bytes, start, start + count);
        skip(count);
        return taken;
    }

    /** How many bytes come before the first line feed, which is all of them if there is none. */
    int lineLength() {
        while (scanned < size() && bytes[start + scanned] != '\n') {
            scanned++;
        }
        return scanned;
    }

    /** As {@link #lineLength}, less a carriage return that ends the line or may yet. */
    int textLength() {
        int length = lineLength();
        boolean ends = length < size() || !peerHasFinished;
        return ends && length > 0 && bytes[start + length - 1] == '\r' ? length - 1 : length;
    }

    String takeLine() {
        String line = new String(bytes, start, textLength(), UTF_8);
        skip(Math.min(size(), lineLength() + 1));
        return line;
    }

    void skip(int count) {
        start += count;
        scanned = Math.max(0, scanned - count);
        if (start == end) {
            bytes = NONE;
            start = 0;
            end = 0;
        }
    }
}
