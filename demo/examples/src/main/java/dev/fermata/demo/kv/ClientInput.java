package dev.fermata.demo.kv;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;

/** What a client has sent, with one character per byte. A hang-up is an {@link EOFException}. */
final class ClientInput {
    static final int MAX_LINE_BYTES = 64 << 10;
    static final int MAX_READ_AHEAD_BYTES = 4 << 20;

    private static final int CHUNK_BYTES = 16 << 10;

    private final Connection client;
    private StringBuilder buffer = new StringBuilder();
    private int position;

    ClientInput(Connection client) {
        this.client = client;
    }

    /** Gives a line without its LF or CRLF. */
    @Async
    Coroutine<String> readLine() throws IOException {
        for (int length = 0; length < MAX_LINE_BYTES; length++) {
            if (length == unread()) {
                await(receive());
            }
            if (buffer.charAt(position + length) == '\n') {
                String line = take(length + 1);
                return result(line.substring(0, line.endsWith("\r\n") ? length - 1 : length));
            }
        }
        throw new ProtocolException("a line is over " + MAX_LINE_BYTES + " bytes");
    }

    @Async
    Coroutine<String> readExactly(int length) throws IOException {
        while (unread() < length) {
            await(receive());
        }
        return result(take(length));
    }

    /**
     * Never gives a value: it throws when the client hangs up. That shows only after all that the client sent before, so
     * this keeps those bytes for later reads, and throws too if they are too many.
     */
    @Async
    <T> Coroutine<T> failOnHangUp() throws IOException {
        while (unread() <= MAX_READ_AHEAD_BYTES) {
            await(receive());
        }
        throw new ProtocolException("over " + MAX_READ_AHEAD_BYTES + " bytes follow a command that is waiting");
    }

    @Async
    private Coroutine<Void> receive() throws IOException {
        // Dropping what has been read means copying the rest, so wait until that is the smaller part.
        if (position > unread()) {
            buffer = new StringBuilder(buffer.substring(position));
            position = 0;
        }
        byte[] bytes = await(client.read(CHUNK_BYTES));
        if (bytes.length == 0) {
            throw new EOFException();
        }
        buffer.append(new String(bytes, ISO_8859_1));
        return done();
    }

    private int unread() {
        return buffer.length() - position;
    }

    private String take(int length) {
        position += length;
        return buffer.substring(position - length, position);
    }
}
