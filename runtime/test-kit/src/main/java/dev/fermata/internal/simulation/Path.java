package dev.fermata.internal.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of an exhaustive search, as the choices in which it departs from the usual order. This is the last of them.
 *
 * @param position how many choices come before it
 * @param option which it takes, where zero would be the usual one
 */
record Path(@Nullable Path earlier, int position, int option) {
    /** The run that departs nowhere. */
    static final Path USUAL = new Path(null, -1, 0);

    /** How many bits of a seed can hold a path. */
    private static final int BITS = 56;

    /** First to last. */
    List<Path> departures() {
        Deque<Path> all = new ArrayDeque<>();
        for (Path path = this; path.earlier != null; path = path.earlier) {
            all.push(path);
        }
        return List.copyOf(all);
    }

    /** As a number of at most 56 bits, or -1 if it is too long. After a leading one come its gaps and options, in Elias's gamma code. */
    long packed() {
        long bits = 1;
        int previous = -1;
        for (Path departure : departures()) {
            for (int number : new int[] {departure.position - previous, departure.option}) {
                int length = 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(number)) - 1;
                if (Long.SIZE - Long.numberOfLeadingZeros(bits) + length > BITS) {
                    return -1;
                }
                bits = bits << length | number;
            }
            previous = departure.position;
        }
        return bits;
    }

    static Path unpacked(long bits) {
        Path path = USUAL;
        int left = Long.SIZE - 1 - Long.numberOfLeadingZeros(bits);
        int gap = 0;
        while (left > 0) {
            long rest = bits & ((1L << left) - 1);
            int zeros = left - (Long.SIZE - Long.numberOfLeadingZeros(rest));
            left -= 2 * zeros + 1;
            int number = (int) (rest >>> Math.max(0, left));
            path = gap == 0 ? path : new Path(path, path.position + gap, number);
            gap = gap == 0 ? number : 0;
        }
        return path;
    }
}
