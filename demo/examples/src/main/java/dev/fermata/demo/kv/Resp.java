package dev.fermata.demo.kv;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** The Redis protocol. Keys and values are any bytes, held as strings with one character per byte. */
final class Resp {
    static final String NO_VALUE = "$-1\r\n";
    static final String NO_ARRAY = "*-1\r\n";

    private static final int MAX_WORDS = 1024;
    private static final int MAX_REQUEST_BYTES = 1 << 20;

    private Resp() {}

    /**
     * Reads an array of strings, or a line of words as typed into telnet.
     *
     * @throws ProtocolException if it is malformed or too large
     */
    @Async
    static Coroutine<List<String>> readRequest(Connection client) throws IOException {
        String first = await(readLine(client));
        while (first.isBlank()) {
            first = await(readLine(client));
        }
        if (!first.startsWith("*")) {
            return result(
                    List.of(new String(first.getBytes(UTF_8), ISO_8859_1).trim().split(" +")));
        }
        List<String> words = new ArrayList<>();
        int budget = MAX_REQUEST_BYTES;
        for (int count = number(first, '*', 1, MAX_WORDS); count > 0; count--) {
            int length = number(await(readLine(client)), '$', 0, budget);
            budget -= length;
            byte[] bytes = await(client.readExactly(length + 2));
            if (bytes[length] != '\r' || bytes[length + 1] != '\n') {
                throw new ProtocolException("a string is longer than it says");
            }
            words.add(new String(bytes, 0, length, ISO_8859_1));
        }
        return result(words);
    }

    @Async
    private static Coroutine<String> readLine(Connection client) throws IOException {
        String line;
        try {
            line = await(client.readLine());
        } catch (IOException e) {
            // If the connection is broken, rather than the line too long, the attempt to say so fails as well.
            throw new ProtocolException(e.getMessage());
        }
        if (line == null) {
            throw new EOFException();
        }
        return result(line);
    }

    private static int number(String line, char marker, int least, int most) throws ProtocolException {
        try {
            int number = line.indexOf(marker) == 0 ? Integer.parseInt(line.substring(1)) : -1;
            if (least <= number && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Refused below, like any other bad number.
        }
        throw new ProtocolException("expected '" + marker + "' and a number from " + least + " to " + most);
    }

    static String value(String value) {
        return "$" + value.length() + "\r\n" + value + "\r\n";
    }

    static String pair(String first, String second) {
        return "*2\r\n" + value(first) + value(second);
    }

    static String error(String message) {
        return "-ERR " + message.replaceAll("\\p{Cntrl}", " ") + "\r\n";
    }
}
