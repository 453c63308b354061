package dev.fermata.net;

import java.net.InetSocketAddress;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One UDP packet. Two are equal if their bytes and senders are.
 *
 * @param data all of its bytes, which may be none
 * @param sender where to send an answer
 */
@SuppressWarnings("ArrayRecordComponent") // The receiver owns the array.
public record Datagram(byte[] data, InetSocketAddress sender) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Datagram that && Arrays.equals(data, that.data) && sender.equals(that.sender);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(data) + sender.hashCode();
    }

    @Override
    public String toString() {
        return data.length + " bytes from " + sender;
    }
}
