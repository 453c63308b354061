package dev.fermata.demo.kv;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads requests in the Redis protocol. Their words are any bytes, held as strings with one character per byte. */
final class Requests {
    static final int MAX_WORDS = 1024;
    static final int MAX_BYTES = 1 << 20;

    /** At most 18 digits, so that it is quick to check and fits a long. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    private Requests() {}

    /**
     * Gives the words of the next request that has any.
     *
     * @throws ProtocolException if it is malformed or too large
     */
    @Async
    static Coroutine<List<String>> read(ClientInput input) throws IOException {
        while (true) {
            String line = await(input.readLine());
            List<String> words = line.startsWith("*") ? await(readArray(input, number('*', line))) : inline(line);
            if (!words.isEmpty()) {
                return result(words);
            }
            // Buffered input never suspends, so a flood of empty requests would hold up the other clients.
            await(sleep(Duration.ZERO));
        }
    }

    @Async
    private static Coroutine<List<String>> readArray(ClientInput input, long count) throws IOException {
        checkWordCount(count);
        List<String> words = new ArrayList<>();
        long budget = MAX_BYTES;
        while (words.size() < count) {
            long length = number('$', await(input.readLine()));
            if (length < 0 || length > budget) {
                throw new ProtocolException("expected a length from 0 to " + budget);
            }
            budget -= length;
            words.add(await(input.readExactly((int) length)));
            if (!await(input.readExactly(2)).equals("\r\n")) {
                throw new ProtocolException("a string is longer than it says");
            }
        }
        return result(words);
    }

    private static List<String> inline(String line) throws ProtocolException {
        // Any web page can make a browser post to a local port, and the lines of the body would run as commands.
        if (line.startsWith("POST ") || line.startsWith("Host: ")) {
            throw new ProtocolException("this is not an HTTP server");
        }
        List<String> words = InlineCommand.split(line);
        checkWordCount(words.size());
        return words;
    }

    private static void checkWordCount(long count) throws ProtocolException {
        if (count > MAX_WORDS) {
            throw new ProtocolException("a request has over " + MAX_WORDS + " words");
        }
    }

    private static long number(char marker, String line) throws ProtocolException {
        if (line.indexOf(marker) != 0 || !INTEGER.matcher(line.substring(1)).matches()) {
            throw new ProtocolException("expected '" + marker + "' and a number");
        }
        return Long.parseLong(line.substring(1));
    }
}
