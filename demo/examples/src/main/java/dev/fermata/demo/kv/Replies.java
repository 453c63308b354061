package dev.fermata.demo.kv;

/** Replies in the Redis protocol, as strings with one character per byte. */
final class Replies {
    static final String OK = "+OK\r\n";
    static final String PONG = "+PONG\r\n";
    static final String NO_VALUE = "$-1\r\n";
    static final String NO_ARRAY = "*-1\r\n";

    private Replies() {}

    static String integer(int number) {
        return ":" + number + "\r\n";
    }

    static String value(String value) {
        return "$" + value.length() + "\r\n" + value + "\r\n";
    }

    static String pair(String first, String second) {
        return "*2\r\n" + value(first) + value(second);
    }

    static String error(String message) {
        // The message may quote the client, and a line end in it would start another reply.
        return "-ERR " + message.replaceAll("\\p{Cntrl}", " ") + "\r\n";
    }
}
