package dev.fermata.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** The bytes that one read took, from an index of an array, and where in the stream they were. */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to that part of the array again.
record TakenBytes(byte[] array, int from, List<StreamOffsets.Run> runs) {
    /** Its first bytes. */
    byte[] bytes(int count) {
        return count == array.length ? array : Arrays.copyOfRange(array, from, from + count);
    }

    String text(int count) {
        return new String(array, from, count, UTF_8);
    }
}
